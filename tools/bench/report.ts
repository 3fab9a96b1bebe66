export interface Table {
  /** Names the table's place in docs/internals/benchmarks.md. */
  id: string
  head: string[]
  rows: (string | number)[][]
}

export interface Goal {
  what: string
  value: number
  bound: string
  met: boolean
}

export interface Report {
  tables: Table[]
  goals: Goal[]
  /** SVG text by file name, drawn only when the page is written. */
  images?: Record<string, () => Promise<string>>
}

export interface Settings {
  /** Fewer samples, for CI. */
  quick: boolean
  seed: string
}

/** In a quick run the slowest 5% is only 60 waits, so the goals for tails and peaks are eased by this factor. */
export const slackOf = ({ quick }: Settings) => (quick ? 0.85 : 1)

export type Section = (settings: Settings) => Promise<Report>

/** Three significant digits for a small number, and a whole number for a large one. */
export const figure = (value: number) =>
  value.toLocaleString('en-US', Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })

export const times = (ratio: number) => `${ratio.toFixed(2)}×`

export const atMost = (what: string, value: number, limit: number): Goal => ({
  what,
  value,
  bound: `at most ${figure(limit)}`,
  met: value <= limit,
})

export const atLeast = (what: string, value: number, limit: number): Goal => ({
  what,
  value,
  bound: `at least ${figure(limit)}`,
  met: value >= limit,
})

export const describeGoal = ({ what, value, bound }: Goal) => `${what}: ${figure(value)}, against a goal of ${bound}`

/** Markdown, padded so that it also reads well in a terminal. */
export function formatTable({ head, rows }: Table): string {
  const lines = [head, ...rows].map((row) => row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)))
  const widths = head.map((_, column) => Math.max(3, ...lines.map((line) => line[column]!.length)))
  const rule = widths.map((width, column) => '-'.repeat(width - 1) + (column ? ':' : '-'))
  const pad = (cell: string, column: number) => cell[column ? 'padStart' : 'padEnd'](widths[column]!)
  return [lines[0]!, rule, ...lines.slice(1)].map((line) => `| ${line.map(pad).join(' | ')} |`).join('\n')
}
