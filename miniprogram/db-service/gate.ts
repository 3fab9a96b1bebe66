import type { Caller } from './caller'
import { classify } from './classify'
import { notApplied, withOutcome, type Failure } from './errors'

type Proceed = (failure?: Failure) => void

/** Runs the app's `ready` once per environment, for all the calls that wait for it. */
export interface Gate {
  pass(caller: Caller, ready: () => unknown, proceed: Proceed): void
  isRunning(): boolean
  /** Makes the next call run `ready` again. */
  reset(): void
}

export function createGate(): Gate {
  /** By environment: the calls that wait, or true once `ready` has passed. */
  const runs = new Map<string, Proceed[] | true>()
  let isInsideReady = false

  function run(environment: string, ready: () => unknown, waiting: Proceed[]): void {
    function finish(failure?: Failure): void {
      if (runs.get(environment) === waiting) {
        if (failure) runs.delete(environment)
        else runs.set(environment, true)
      }
      for (const proceed of waiting) proceed(failure)
    }

    runs.set(environment, waiting)
    isInsideReady = true
    new Promise((resolve) => resolve(ready())).then(
      () => finish(),
      (cause) => {
        const failure = withOutcome(classify(cause), 'not-applied')
        failure.detail = `ready failed: ${failure.detail}`
        finish(failure)
      },
    )
    isInsideReady = false
  }

  return {
    isRunning: () => [...runs.values()].some(Array.isArray),
    reset: () => runs.clear(),
    pass(caller, ready, proceed) {
      const { environment } = caller.call
      const current = runs.get(environment)
      if (current === true || isInsideReady) return proceed()
      const waiting = current || []
      waiting.push(proceed)
      caller.waitOr(() => {
        // A gate that hangs must not hold every later call.
        if (runs.get(environment) === waiting) runs.delete(environment)
        proceed(notApplied('TIMEOUT', 'ready has not finished. Any call that it makes needs ready: false'))
      })
      if (!current) run(environment, ready, waiting)
      // Without an account the cache is out of reach, so this first state has no result.
      caller.progress()
    },
  }
}
