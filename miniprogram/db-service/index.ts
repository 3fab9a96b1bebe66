import { defaultClient } from './client'
import type { Client } from './types'

const ofDefault = <Name extends keyof Client>(name: Name) =>
  ((...args: never[]) => (defaultClient()[name] as (...args: never[]) => unknown)(...args)) as Client[Name]

/** Calls a cloud function. It needs no set-up, and never throws synchronously. */
export const dbRequest = /* @__PURE__ */ ofDefault('dbRequest')
/** Puts the same policy around any other promise. `run` is called for each attempt. */
export const dbTask = /* @__PURE__ */ ofDefault('dbTask')
/** Merges into the default client's settings. `undefined` restores a default. */
export const configure = /* @__PURE__ */ ofDefault('configure')
/** Expires one function's cached answers, or all, and keeps them as fallback. */
export const invalidate = /* @__PURE__ */ ofDefault('invalidate')
/** Removes every cached answer, of every account. */
export const clearCache = /* @__PURE__ */ ofDefault('clearCache')
/** Per function: calls, sends, failures by code, and percentiles of the wait. */
export const getStats = /* @__PURE__ */ ofDefault('getStats')

export { requestBehavior } from './behavior'
export { createCancelToken } from './cancel'
export { createClient } from './client'
export { envelopes } from './envelopes'
export { isDbError } from './errors'
export { checkStatus } from './http'
export { realtimeLog } from './realtime-log'
export { singleFlight } from './single-flight'
export type {
  Attempt,
  CacheOptions,
  CancelToken,
  Client,
  Cloud,
  CloudFunctions,
  Config,
  DataOf,
  DbError,
  DbEvent,
  DbResponse,
  ErrorCode,
  FunctionName,
  FunctionStats,
  LoadOptions,
  LoadState,
  Messages,
  Outcome,
  PageMethods,
  Paging,
  Policy,
  RequestOptions,
  RequestState,
  ResultOf,
  Status,
  TaskOptions,
} from './types'
