import { bind, prepare, type Call, type Origin } from './call'
import { createCaller } from './caller'
import { unsent } from './classify'
import type { Context } from './context'
import { isAny, type Failure } from './errors'
import { findFlight } from './flights'
import { passGate } from './gate'
import type { DbError, DbResponse } from './types'
import { ignore, isText, quietly } from './util'

/**
 * The path of every request:
 *
 *     options → ready → cache → flight (sharing, lock, token) → attempts (retry, hedge, budget, breaker) → transport
 *
 * It is synchronous up to the first send. Old iOS runs each promise turn on a timer, and a lock that was taken a turn
 * later would let a second tap through.
 */
export function request(
  context: Context,
  name: string,
  input: unknown,
  options: unknown,
  origin?: Origin,
): Promise<DbResponse> {
  const { host } = context
  const call = Object.assign({ name: isText(name) ? name : '' }, context.settings, origin) as Call

  let resolve!: (response: DbResponse) => void
  let reject!: (error: DbError) => void
  const promise = new Promise<DbResponse>((...settlers) => ([resolve, reject] = settlers))
  let invalid: Failure | undefined
  quietly(
    () => prepare(host, call, input, options),
    (error) => (invalid = unsent(error)),
  )
  bind(host, call, context.settings)
  call.isShown = call.onState || call.paint || call.loading
  const caller = createCaller(context, call, resolve, (error) => {
    // Leaving a page is no fault, so the rejection that it causes raises no alarm.
    if (call.leaving && error.code === 'CANCELLED') promise.catch(ignore)
    reject(error)
  })
  if (invalid) caller.reject(invalid)
  if (!caller.isSettled)
    passGate(context, call, caller, (notReady) => {
      if (caller.isSettled) return
      // `ready` may have signed the user in, or opened a shared environment.
      if (call.ready) bind(host, call, context.settings)
      // Without a login, the cache is only safe for a known account whose login could not get through.
      const mayRead = !notReady || (call.account && isAny(notReady, 'NETWORK', 'TIMEOUT'))
      if (call.cache && mayRead) caller.consult(context.answers.lookUp(call))
      if (notReady) caller.reject(notReady)
      if (!caller.isSettled) findFlight(context, call, caller)
    })
  return promise
}
