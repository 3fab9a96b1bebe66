import { addInput, bind, createCall } from './call'
import { createCaller, type Caller } from './caller'
import type { Context } from './context'
import type { Failure } from './errors'
import { createFlights } from './flights'
import type { Gate } from './gate'
import type { DbResponse } from './types'

export type Request = (name: unknown, input: unknown, options: unknown, isTask: boolean) => Promise<DbResponse>

/**
 * The path of every request:
 *
 *     options → ready → cache → flight (sharing, lock, token) → attempts (retry, hedge, budget, breaker) → transport
 *
 * It runs on callbacks and is synchronous up to the first send. Old iOS runs each promise turn on a timer, and a lock
 * that was taken a turn later would let a second tap through.
 */
export function createRequest(context: Context, gate: Gate): Request {
  const { host, cache } = context
  const board = createFlights(context)

  function proceed(caller: Caller, notReady?: Failure): void {
    const { call } = caller
    // Before a login has passed, the cache is only safe for a known account whose login could not get through.
    const mayRead = !notReady || (call.options.account != null && /NETWORK|TIMEOUT/.test(notReady.code))
    if (call.options.cache && mayRead) caller.consult(cache.lookUp(call))
    if (caller.settled) return
    if (notReady) caller.fail(notReady)
    else board(caller, call)
  }

  return (name, input, options, isTask) =>
    new Promise((resolve, reject) => {
      const call = createCall(name, options, context.config, isTask)
      const caller = createCaller(context, call, resolve, reject)
      try {
        addInput(host, call, input)
      } catch (error) {
        return caller.fail(error as Failure)
      }
      bind(host, call, context.config)
      caller.listen()
      if (caller.settled) return

      const { ready } = context.config
      if (!ready || call.options.ready === false) return proceed(caller)
      gate.pass(caller, ready, (notReady) => {
        if (caller.settled) return
        // `ready` may have signed the user in, or opened a shared environment.
        bind(host, call, context.config)
        proceed(caller, notReady)
      })
    })
}
