/** A source of time. `globalThis` and a clock of @sinonjs/fake-timers both fit. */
export interface Clock {
  setTimeout(run: () => void, ms: number): unknown
  clearTimeout(id: never): void
  Date?: { now(): number }
}

export interface FunctionCall {
  name: string
  data?: Record<string, unknown>
  config?: { env?: string }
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

/** A request of the client database, file storage or a container, as JSON. */
export interface DirectRequest {
  /** Such as `database.getDocument` or `storage.upload`. */
  action: string
  params: object
}

/** `data`, or else the `code` and `message` of a refusal. */
export interface DirectReply {
  data?: object
  code?: string
  message?: string
}

/** The other end of a phone's network: the local cloud, an inline cloud, or a proxy to one. */
export interface PhoneCloud {
  callFunction(
    call: FunctionCall,
    caller: { openid: string; fault?: InvocationFault },
  ): Promise<{ result?: unknown; requestID?: string }>
  /** Serves `wx.cloud.database()`, the file functions and `callContainer`. */
  request?(request: DirectRequest, caller: { openid: string }): Promise<DirectReply>
  /** Serves `watch`: calls `listener` whenever the database may have changed. Resolves to the way to stop. */
  subscribe?(listener: () => void): Promise<() => void>
}

export interface FaultDetails extends InvocationFault {
  /** How long the request takes to reach the cloud, in ms. */
  delay?: number
  /** How long the reply takes to come back, in ms. */
  replyDelay?: number
  /** What vanishes in silence. */
  lose?: 'request' | 'reply'
  /** The cloud gets the request twice. */
  duplicate?: boolean
  /** The link breaks with an error, which WeChat's SDK answers with a resend of its own. */
  disconnect?: boolean
  /** A platform code such as -501004, or an error to reject with as it is. */
  error?: number | object
  /** With `error` or `disconnect`: the function runs first. */
  ran?: boolean
}

export type Fault = 'ok' | 'lose-request' | 'lose-reply' | 'duplicate' | 'unavailable' | 'throttled' | FaultDetails

/** One `wx.cloud` request that left the phone. */
export interface Send extends FunctionCall {
  /** Such as `collection.get` or `cloud.uploadFile`, and then `name` is its action. A function's call has none. */
  api?: string
  /** As the function gets it. */
  data: Record<string, unknown>
  time: number
  /** How often WeChat's SDK has sent it again by itself. */
  resends: number
}
