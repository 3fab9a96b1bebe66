/** The types of the `db` that an `exactlyOnce` handler is given. */

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- untyped data reads as it does in wx-server-sdk
export type Untyped = Record<string, any>

type UpdateCommands = Record<'inc' | 'mul' | 'bit', (operand: number | object) => object> &
  Record<'set' | 'min' | 'max' | 'addToSet' | 'pull' | 'pullAll', (value: unknown) => object> &
  Record<'push' | 'unshift', (...values: unknown[]) => object> &
  Record<'remove' | 'pop' | 'shift', () => object> & { rename(field: string): object }

/** For the condition of a `pull`. */
type QueryCommands = Record<
  'eq' | 'neq' | 'lt' | 'lte' | 'gt' | 'gte' | 'in' | 'nin' | 'exists' | 'elemMatch' | 'and' | 'or' | 'not',
  (...operands: unknown[]) => object
>

/** The cloud database inside one transaction. Documents are reached by id, since `where` would escape it. */
export interface TransactionDb {
  collection<T = Untyped>(name: string): TransactionCollection<T>
  command: UpdateCommands & QueryCommands
  /** A marker that the database replaces with its own time, plus `offset` ms. */
  serverDate: (options?: { offset: number }) => object
  RegExp: (options: { regexp: string; options?: string }) => object
  Geo: Untyped
}

export interface TransactionCollection<T = Untyped> {
  doc(id: string | number): TransactionDocument<T>
  add(options: { data: object }): Promise<{ _id: string }>
}

export interface TransactionDocument<T = Untyped> {
  field(fields: object): TransactionDocument<T>
  /** Rejects when the document is missing. That rejection is safe to catch. */
  get(): Promise<{ data: T }>
  set(options: { data: object }): Promise<{ _id: string | number; stats: { updated: number } }>
  update(options: { data: object }): Promise<{ stats: { updated: number } }>
  remove(): Promise<{ stats: { removed: number } }>
}
