import type { Call } from './call'
import type { Caller } from './caller'
import { classify } from './classify'
import type { Context } from './context'
import { notApplied, withOutcome, type Failure } from './errors'

type Proceed = (failure?: Failure) => void

/** By environment: the calls that wait for `ready`, or whether it has passed. */
export type Gates = Map<string, Set<Proceed> | boolean>

/** Runs the app's `ready` once per environment, for all the calls that wait for it. */
export function passGate({ gates }: Context, { ready, environment }: Call, caller: Caller, proceed: Proceed): void {
  const current = gates.get(environment)
  if (!ready || current === true) return proceed()
  const waiting = (current || new Set()).add(proceed)

  function finish(failure?: Failure): void {
    if (gates.get(environment) === waiting) gates.set(environment, !failure)
    for (const next of waiting) next(failure)
  }

  // A gate that hangs must not hold every later call.
  caller.waitOr(() => {
    if (gates.get(environment) === waiting) gates.set(environment, false)
    proceed(notApplied('TIMEOUT', 'ready hangs; calls in it need ready: false'))
  })
  if (!current) {
    // Open while `ready` starts, so that a call that it makes at once does not wait for itself.
    gates.set(environment, true)
    new Promise((resolve) => resolve(ready())).then(
      () => finish(),
      (cause) => finish(withOutcome(classify(cause), 'not-applied')),
    )
    gates.set(environment, waiting)
  }
  caller.progress()
}
