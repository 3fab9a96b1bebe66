/** Adds counters to TypeScript, and leaves it TypeScript. */
export function instrument(source: string, file: string): string
