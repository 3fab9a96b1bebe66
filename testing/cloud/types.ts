// eslint-disable-next-line @typescript-eslint/no-explicit-any -- documents and results have the app's own shapes
export type Untyped = any

export interface LocalCloudOptions {
  /** The folder that holds one folder per function, such as `cloudfunctions`. */
  functionsRoot: string
  /** Collections to create, with their first documents. As on the platform, no other exists until it is created. */
  collections?: Record<string, readonly object[]>
  /** A MongoDB replica set on loopback. Default: `MONGODB_URL`, else the embedded store, which `''` also selects. */
  mongoUrl?: string
  /** Handler time in ms, for functions whose config.json names no `timeout`. Default: 3000. */
  timeLimit?: number
  /** How many invocations run at once; the others queue. Default: 8. */
  maxInstances?: number
  /** The time behind server dates, transaction expiry and `Date` inside functions. Default: the real time. */
  clock?: { now(): number }
  /** Environment variables for the functions, which otherwise see only the platform's. */
  env?: Record<string, string>
  /** Hears each entry of `cloud.logs` as it is written. */
  onLog?: (entry: LogEntry) => void
}

/** What goes wrong in one invocation. Numbers count its database requests from 1. */
export interface InvocationFault {
  /** Kill the instance before this request takes effect. The caller gets the platform's time-out error. */
  killBefore?: number
  /** Kill the instance after this request has taken effect. */
  killAfter?: number
  /** Carry out this request, then reset the connection instead of answering. */
  dropReply?: number
  /** Wait this many real ms, then run on a fresh instance. */
  coldStart?: number
}

export interface Caller {
  /** Default: `local-openid` from a mini-program, and none from other sources. */
  openid?: string
  /** `SOURCE` in `getWXContext()`, such as `wx_trigger` or `wx_http`. Default: `wx_client`. */
  source?: string
  /** Further fields of `getWXContext()`, such as `UNIONID`, `FROM_APPID` and `FROM_OPENID`. */
  wxContext?: Record<string, string>
  fault?: InvocationFault
}

export interface FunctionCall {
  name: string
  data?: object
  /** Accepted and ignored: every environment id names the one local environment. */
  config?: { env?: string }
}

export interface FunctionReply<Result = Untyped> {
  result: Result
  requestID: string
  errMsg: string
}

export interface DatabaseRequest {
  /** The function that sent it. */
  name: string
  requestID: string
  /** Such as `getDocument` or `commitTransaction`. */
  action: string
  collection?: string
  transactionId?: string
  /** The wire code, if it was refused. */
  error?: string
}

export interface LogEntry {
  name: string
  requestID: string
  level: 'log' | 'error'
  text: string
}

export interface LocalCloud {
  /** As `wx.cloud.callFunction`, with the platform's error shapes. */
  callFunction<Result = Untyped>(call: FunctionCall, caller?: Caller): Promise<FunctionReply<Result>>
  /** Every committed document of a collection; none if it does not exist. */
  read<Document = Untyped>(collection: string): Promise<Document[]>
  /** Adds documents, creating the collection if need be. */
  insert(collection: string, documents: readonly object[]): Promise<void>
  /** How many database requests the functions have made, and the latest 1,000. */
  readonly requests: { readonly count: number; readonly log: DatabaseRequest[] }
  /** The latest 1,000 console entries of the functions, with their crashes and uses of unsupported features. */
  readonly logs: LogEntry[]
  /** Ends every open transaction and frees its locks, as if 30 s had passed. */
  expireTransactions(): Promise<void>
  /** Ends the instances and the gateway, and drops the data. Calls still running reject. */
  close(): Promise<void>
}
