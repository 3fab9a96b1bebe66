import type { Call } from './call'
import type { Caller } from './caller'
import { unsent } from './classify'
import type { Context } from './context'
import { notApplied, type Failure } from './errors'

type Proceed = (failure?: Failure) => void

/** By environment: the calls that wait for `ready`, or whether it has passed. */
export type Gates = Map<string | undefined, Set<Proceed> | boolean>

/** Runs the app's `ready` once per environment, for all the calls that wait for it. */
export function passGate({ gates }: Context, { ready, env }: Call, caller: Caller, proceed: Proceed): void {
  const current = gates.get(env)
  if (!ready || current === true) return proceed()
  const waiting = (current || new Set()).add(proceed)

  const conclude = (passed: boolean) => gates.get(env) === waiting && gates.set(env, passed)
  function finish(failure?: Failure): void {
    conclude(!failure)
    waiting.forEach((next) => next(failure))
  }

  caller.waitOr(() => {
    // A gate that hangs must not hold every later call.
    conclude(false)
    proceed(notApplied('TIMEOUT', 'in ready, whose own calls need ready: false'))
  })
  if (!current) {
    // Open while `ready` starts, so that a call that it makes at once does not wait for itself.
    gates.set(env, true)
    ;(async () => await ready())().then(
      () => finish(),
      (cause) => finish(unsent(cause)),
    )
    gates.set(env, waiting)
  }
  caller.progress()
}
