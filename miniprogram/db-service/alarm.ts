import type { Host } from './host'

/** A timer this late means that the app was suspended, or that the phone's clock jumped. */
const LATE = 200
/** On return an overdue timer can fire ahead of a waiting answer, so the alarm rings this much later. */
const GRACE = 200
/** Keeps a phone whose timers are always late from putting an alarm off for ever. */
const MAX_GRACES = 10
/** Longer delays overflow `setTimeout`. */
const MAX_TIMER = 2e9

/** A stopwatch with one alarm. It does not count time for which the app slept through that alarm. */
export interface Alarm {
  elapsed(): number
  /** Replaces the alarm with one at `time` on the stopwatch, or with none. */
  ringAt(time?: number): void
}

export function createAlarm(host: Host, ring: () => void): Alarm {
  let origin = host.now()
  let due = Infinity
  let graces = 0
  let timer: unknown

  function elapsed(): number {
    const now = host.now()
    if (now - origin > due + LATE && graces++ < MAX_GRACES) origin = now - due + GRACE
    return now - origin
  }

  function fire(): void {
    // A timer that seems early means that the clock was set back.
    origin = Math.min(origin, host.now() - due)
    if (elapsed() < due) return ringAt(due)
    due = Infinity
    ring()
  }

  function ringAt(time = Infinity): void {
    if (due < Infinity) host.clearTimer(timer)
    due = time
    if (time > MAX_TIMER) due = Infinity
    else timer = host.setTimer(fire, Math.ceil(time - elapsed()))
  }

  return { elapsed, ringAt }
}
