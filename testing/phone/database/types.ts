// eslint-disable-next-line @typescript-eslint/no-explicit-any -- documents have the app's own shapes
export type Document = Record<string, any>
