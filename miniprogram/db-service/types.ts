/** The public types. The build keeps every name in this file, and shortens the client's other property names. */

export type ErrorCode =
  | 'TIMEOUT'
  | 'NETWORK'
  | 'UNAVAILABLE'
  | 'QUOTA'
  | 'PERMISSION'
  | 'TOO_LARGE'
  | 'CONFIG'
  | 'INVALID'
  | 'FUNCTION_ERROR'
  | 'BUSINESS'
  | 'CONFLICT'
  | 'INTERRUPTED'
  | 'CIRCUIT_OPEN'
  | 'BUSY'
  | 'CANCELLED'
  | 'UNKNOWN'

/** Whether a call took effect. `'not-applied'` is only said with proof. */
export type Outcome = 'not-applied' | 'applied' | 'unknown'

/** Every rejection. Recognise it with `isDbError`. */
export interface DbError extends Error {
  name: 'DbError'
  code: ErrorCode
  outcome: Outcome
  /** Whether the failure is transient. It does not say that repeating a write is safe: `outcome` does. */
  retryable: boolean
  attempts: number
  /** In Chinese, and safe to show. */
  userMessage: string
  /** The platform's or the function's own words, which `message` includes. */
  detail?: string
  /** The platform's true code, or an HTTP status. */
  errCode?: number
  cause?: unknown
  /** For `BUSINESS`: the function's own code. */
  businessCode?: string | number
  /** For `CONFLICT`: the earlier answer. For `CONFIG`: the answer of a function that does not dedupe. */
  result?: unknown
  /** From a `Retry-After` header, in ms. */
  retryAfter?: number
}

export interface DbResponse<Result = unknown> {
  result: Result
  requestID?: string
  /** Sends made, hedges included. 0 when the cache answered within its `ttl`. */
  attempts: number
  /** The call failed, and `result` is an earlier answer. */
  stale: boolean
  /** When `result` was stored, if it comes from the cache. */
  cachedAt?: number
  /** The failure that a stale answer stands in for. */
  error?: DbError
  /** The caller joined an identical call in flight. */
  shared: boolean
  /** The write had already gone through, and this is its first answer. */
  replayed: boolean
}

export type Status = 'loading' | 'retrying' | 'offline' | 'success' | 'stale' | 'error'

export interface RequestState<Result = unknown> {
  status: Status
  /** Until the network answers, the cached result if there is one. */
  result?: Result
  attempt: number
  /** In Chinese, and safe to show. Empty on success. */
  message: string
  cachedAt?: number
}

export interface CancelToken {
  readonly cancelled: boolean
  cancel(this: void): void
  /** Calls `listener` on cancelling, or at once if that has happened. Returns a function that removes it. */
  onCancel: (listener: () => void) => () => void
}

/** Options for one call, or defaults for all through `configure`. Times are in ms. */
export interface Policy {
  /** How long an attempt races its timer. A late answer still wins until the call ends. Default 10 s. */
  timeout?: number
  /** For the whole call. Default 15 s, or 35 s with a token, or `timeout` if that is longer. */
  deadline?: number
  /** When to send a copy of an unanswered call, or `false` for never. By default it is learned per function. */
  hedgeAfter?: number | false
  /** Extra sends, hedges included. Default 5, of which at most 3 follow failures. */
  maxRetries?: number
  /** The longest wait before the first retry. It doubles with each one. Default 300. */
  baseDelay?: number
  /** The longest wait before any retry. Default 8 s. */
  maxDelay?: number
  /** Which failures to retry. It cannot make a plain write repeat. Default `error.retryable`. */
  retryOn?: (error: DbError) => boolean
  /** Returns the payload of a result. What it throws becomes `BUSINESS`. */
  unwrap?: (result: Untyped) => unknown
  /** Shows `wx.showLoading`, with this text if given, and a toast on failure. Default `false`. */
  loading?: boolean | string
  /** An environment id. Default: the one given to `wx.cloud.init`. */
  env?: string
}

export interface CacheOptions {
  /** How long an entry is served without a call. Default 0. */
  ttl?: number
  /** How long it serves as a fallback. Default 7 days. */
  maxAge?: number
}

export interface RequestOptions<Result = Untyped> extends Policy {
  /**
   * Why the call may be sent again. `false` (default): it may not, unless it certainly never ran. `true`: repeating is
   * harmless. `'read'`: it changes nothing, so it is hedged too. `'token'`: the server half dedupes it.
   */
  idempotent?: boolean | 'read' | 'token'
  /** Keeps the answer as a fallback. Implies `idempotent: 'read'`. */
  cache?: boolean | CacheOptions
  /** Names the user's intent: while it is in flight, other data is `BUSY`. `false` never shares a flight or a token. */
  lock?: string | false
  /** The app's own token, such as an order number. Implies `idempotent: 'token'`. */
  idempotencyKey?: string | number
  cancelToken?: CancelToken
  /** The functions whose cached answers this write expires. Default: all. */
  invalidates?: readonly string[]
  onState?: (state: RequestState<Result>) => void
  /** `false` skips the `ready` gate, for the calls that `ready` itself makes. */
  ready?: false
}

export interface TaskOptions<Result = Untyped> extends Omit<RequestOptions<Result>, 'idempotent' | 'idempotencyKey'> {
  idempotent?: boolean | 'read'
  /** Any JSON value. Tasks with one name and an equal key share a flight and a cache entry. */
  key?: unknown
}

export interface Attempt {
  /** From 1. */
  attempt: number
  /** The call's latest failure, if any. */
  error?: DbError
}

/** `wx.cloud`, a shared environment's `new wx.cloud.Cloud(…)`, or `Taro.cloud`. */
export interface Cloud {
  callFunction(call: { name: string; data: Untyped; config?: { env: string } }): unknown
}

export interface DbEvent {
  type: 'retry' | 'hedge' | 'fallback' | 'breaker-open' | 'breaker-close' | 'success' | 'failure'
  name: string
  /** The number of the send that a retry or hedge makes. Otherwise, the sends so far. */
  attempt: number
  /** How long a retry or hedge waited. */
  delay?: number
  code?: ErrorCode
  elapsed: number
}

/** `unconfirmed` stands in for an error's own text when a write may have gone through. */
export type Messages = Record<ErrorCode | 'loading' | 'retrying' | 'offline' | 'stale' | 'unconfirmed', string>

export interface Config extends Policy {
  /** The app's own signed-in identity. It scopes the cache, flights, locks, tokens and `ready`. */
  account?: string | number | null
  cloud?: Cloud
  /** A gate such as login. It runs once for all waiting calls, and again on the next call if it fails. */
  ready?: () => unknown
  /** The most that the cache stores. Default 1 MB. */
  cacheBytes?: number
  messages?: Partial<Messages>
  onEvent?: (event: DbEvent) => void
}

export interface FunctionStats {
  calls: number
  sends: number
  failures: Partial<Record<ErrorCode, number>>
  /** Waits in ms, over the latest 500 calls. */
  p50: number
  p95: number
  p99: number
}

export interface HttpResponse {
  statusCode: number
  header?: Record<string, unknown>
}

/* eslint-disable @typescript-eslint/no-explicit-any -- an app that declares nothing must lose nothing */
export type Untyped = any
/* eslint-enable */

/**
 * An app declares its functions here, each as its handler's type, and names, data and results are then checked:
 * `declare module 'wx-db-service' { interface CloudFunctions { createOrder: typeof main } }`
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- filled in by the app
export interface CloudFunctions {}

export type FunctionName = [keyof CloudFunctions] extends [never] ? string : Extract<keyof CloudFunctions, string>

type Handler<Name> = Name extends keyof CloudFunctions ? CloudFunctions[Name] : (data: Untyped) => Untyped

/** A value as it is after JSON. */
type Json<T> = 0 extends 1 & T
  ? T
  : T extends Date
    ? string
    : T extends ArrayBuffer
      ? T
      : T extends object
        ? { [Key in keyof T]: Json<T[Key]> }
        : T

export type DataOf<Name> = Handler<Name> extends (data: infer Data, ...rest: never[]) => unknown ? Data : never
export type ResultOf<Name> = Handler<Name> extends (...args: never[]) => infer Result ? Json<Awaited<Result>> : never

/** The arguments after a function's name. The data may be left out when the function needs none. */
export type CallArguments<Name, Options> =
  Record<never, never> extends DataOf<Name>
    ? [data?: DataOrMaker<DataOf<Name>> | null, options?: Options]
    : [data: DataOrMaker<DataOf<Name>>, options?: Options]

/** A function is called for each attempt, for values that work only once. */
type DataOrMaker<Data> = (unknown extends Data ? object : Data) | ((attempt: Attempt) => Data | PromiseLike<Data>)

/** Lets a call's own `unwrap` decide the type of its result. */
export type Unwrapping<Options, Raw, Result> = Omit<Options, 'unwrap'> & { unwrap?: (result: Raw) => Result }

export interface DbRequest {
  <Name extends FunctionName, Result = ResultOf<Name>>(
    name: Name,
    data: DataOrMaker<DataOf<Name>>,
    options?: Unwrapping<RequestOptions<NoInfer<Result>>, ResultOf<Name>, Result>,
  ): Promise<DbResponse<NoInfer<Result>>>
  <Name extends FunctionName, Result = ResultOf<Name>>(
    name: Name,
    ...rest: CallArguments<Name, Unwrapping<RequestOptions<NoInfer<Result>>, ResultOf<Name>, Result>>
  ): Promise<DbResponse<NoInfer<Result>>>
}

export type DbTask = <Raw, Result = Raw>(
  name: string,
  run: (attempt: Attempt) => Raw | PromiseLike<Raw>,
  options?: Unwrapping<TaskOptions<NoInfer<Result>>, Raw, Result>,
) => Promise<DbResponse<NoInfer<Result>>>

export interface Client {
  /** Calls a cloud function. It never throws synchronously. */
  dbRequest: DbRequest
  /** Puts the same policy around any other promise. `run` is called for each attempt, and makes one write at most. */
  dbTask: DbTask
  /** Merges into the current settings. `undefined` restores a default. Throws `INVALID` for a bad setting. */
  configure: (config: Config) => void
  /** Expires one function's cached answers, or all, and keeps them as fallback. */
  invalidate: (name?: string) => void
  /** Removes every cached answer, of every account. */
  clearCache: () => void
  getStats: () => Record<string, FunctionStats>
}

export interface Paging<Result = Untyped, Data = Untyped> {
  items(result: Result): readonly unknown[]
  /** The next page's data, or nothing after the last page. */
  next(result: Result, data: Data): Data | null | undefined | false | void
}

export interface LoadOptions<Result = Untyped, Data = Untyped> extends Omit<
  RequestOptions<Result>,
  'idempotent' | 'idempotencyKey' | 'invalidates'
> {
  idempotent?: 'read'
  paging?: Paging<Result, Data>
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

export type PageMethods = {
  /** As `dbRequest`. Leaving cancels reads; any other call runs to its end, without `onState`. */
  dbRequest: DbRequest
  /** The token that leaving cancels. */
  dbCancelToken(): CancelToken
  /** A read whose state lives in `this.data[key]`. The latest call for a key wins. It never rejects. */
  dbLoad<Name extends FunctionName, Result = ResultOf<Name>>(
    key: string,
    name: Name,
    ...rest: CallArguments<Name, Unwrapping<LoadOptions<NoInfer<Result>, DataOf<Name>>, ResultOf<Name>, Result>>
  ): Promise<void>
  /** Loads `key` again, past any `ttl`, and then stops pull-down. */
  dbReload(key: string): Promise<void>
  /** Appends the next page. It does nothing while one is loading, or after the last. */
  dbLoadMore(key: string): Promise<void>
}
