import type { RequestOptions, Status } from '../request/types'
import type { Untyped } from '../values/guards'
import type { WriteStatus } from '../writes/record'

/** Both get the result after `unwrap`, and before `select`. */
export interface Paging<Result = Untyped, Data = Untyped, Item = unknown> {
  items(result: Result): readonly Item[] | null | undefined
  /** The next page's data, or nothing after the last page. */
  next(result: Result, data: Data): Data | null | undefined | false | void
  /** Fetches one page ahead, so that `dbLoadMore` shows it at once. Default `false`. */
  prefetch?: boolean
}

export interface Poll<Selected = Untyped> {
  /** The wait after each answer, in ms. */
  every: number
  /** Gets the confirmed, selected result. Default: never. */
  until?(result: Selected): unknown
}

/** A write as `optimistic` gets it. */
export interface OptimisticWrite {
  id: string
  name: string
  data: Untyped
  status: WriteStatus
}

/** What `optimistic` edits: the rows when there is paging, and otherwise the result. */
type Draft<Selected, Item> = [Item] extends [never] ? Selected : Item[]

export interface LoadOptions<Result = Untyped, Data = Untyped, Selected = Result, Item = never> extends Omit<
  RequestOptions<Result>,
  'idempotent' | 'idempotencyKey' | 'invalidates'
> {
  idempotent?: 'read'
  paging?: Paging<Result, Data, Item>
  /** Shapes what the page gets as `result`. The cache keeps the answer whole. */
  select?: (result: Result) => Selected
  /**
   * Edits a copy of `result`, or of `items`, or returns a new one, for each write that the shown answer may not hold yet.
   * The answer may hold it after all, so make edits that are harmless twice.
   */
  optimistic?: (draft: Draft<NoInfer<Selected>, NoInfer<Item>>, write: OptimisticWrite) => unknown
  poll?: Poll<NoInfer<Selected>>
}

/** What `dbLoad` keeps in `this.data[key]`. `setData` skips `undefined`, so missing values are `null`. */
export interface LoadState<Result = unknown, Item = unknown> {
  status: Status
  /** With paging, the first page without its rows. */
  result: Result | null
  attempt: number
  message: string
  cachedAt: number | null
  items?: Item[]
  hasMore?: boolean
  /** The status of the latest `dbLoadMore`. */
  more?: Status | null
}

/** A load's options, once they have been checked. */
export type AnyLoadOptions = LoadOptions<Untyped, Untyped, Untyped, Untyped>
