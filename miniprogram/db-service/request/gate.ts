/** Runs the app's `ready` once for each environment, for all the calls that wait for it. */
import { createStopwatch } from '../attempts/stopwatch'
import { unsent } from '../errors/classify'
import { notApplied, type Failure } from '../errors/failure'
import type { Host } from '../host/host'
import { DEFAULT_DEADLINE } from './call'
import type { Caller } from './caller'

/** `timeLeft` is what remains of the caller's deadline. */
export type Proceed = (timeLeft: number, failure?: Failure) => void

interface Run {
  startedAt: number
  waiting: Map<Caller, (failure?: Failure) => void>
}

export interface Gate {
  pass(caller: Caller, ready: () => unknown, env: string | undefined, proceed: Proceed): void
  isRunning(): boolean
  /** Makes the next call run `ready` again. With `isKeepingRuns`, a login that is under way still counts. */
  reset(isKeepingRuns: boolean): void
}

export function createGate(host: Host): Gate {
  const passed = new Set<string | undefined>()
  const runs = new Map<string | undefined, Run>()
  /** While `ready` starts, a call that it makes at once does not wait for itself. */
  let isStarting = false

  /** A run that has outlasted the deadline of everyone who waits for it must not hold every later call. */
  function hasHung({ startedAt, waiting }: Run): boolean {
    const deadlines = [...waiting.keys()].map(({ call }) => call.policy.limits.deadline)
    return Math.abs(host.now() - startedAt) >= Math.max(DEFAULT_DEADLINE, ...deadlines)
  }

  function start(ready: () => unknown, env: string | undefined, run: Run): void {
    function finish(failure?: Failure): void {
      if (runs.get(env) === run) {
        runs.delete(env)
        if (!failure) passed.add(env)
      }
      run.waiting.forEach((resume) => resume(failure))
    }
    isStarting = true
    const running = new Promise((resolve) => resolve(ready()))
    isStarting = false
    runs.set(env, run)
    running.then(
      () => finish(),
      (cause) => finish(unsent(cause)),
    )
  }

  function wait(caller: Caller, { waiting }: Run, proceed: Proceed): void {
    const { request, policy } = caller.call
    const { deadline } = policy.limits
    // A read that slept through its wait gets its time back. A write must not be sent long after it was tapped.
    const stopwatch = createStopwatch(host, request.mode === 'read' ? Infinity : undefined)
    const leave = () => (clearAlarm(), waiting.delete(caller))
    const timedOut = notApplied('TIMEOUT', 'in ready, whose own calls need ready: false')

    function resume(failure?: Failure): void {
      const awake = stopwatch.elapsed()
      const timeLeft = deadline - (request.mode === 'read' ? awake : Math.max(awake, host.now() - caller.startedAt))
      if (leave()) proceed(timeLeft, failure ?? (timeLeft > 0 ? undefined : timedOut))
    }

    const clearAlarm = stopwatch.at(deadline, () => resume(timedOut))
    waiting.set(caller, resume)
    caller.wait = { attempts: () => 0, end: leave }
  }

  return {
    pass(caller, ready, env, proceed) {
      if (passed.has(env) || isStarting) return proceed(caller.call.policy.limits.deadline)
      const current = runs.get(env)
      const run = current && !hasHung(current) ? current : { startedAt: host.now(), waiting: new Map() }
      if (run !== current) start(ready, env, run)
      if (caller.isSettled) return
      wait(caller, run, proceed)
      caller.progress()
    },
    isRunning: () => isStarting || runs.size > 0,
    reset(isKeepingRuns) {
      passed.clear()
      if (!isKeepingRuns) runs.clear()
    },
  }
}
