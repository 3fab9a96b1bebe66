import type { Host } from './host'
import { ignore } from './util'

/**
 * A timer this late means that the app was suspended, or that the clock jumped. On return an overdue timer can fire
 * ahead of a waiting answer, so the alarm then rings this much later.
 */
const GRACE = 200
/** Keeps a phone whose timers are always late from putting an alarm off for ever. */
const MAX_GRACES = 10
/** Longer delays overflow `setTimeout`. */
export const NEVER = 2e9

/** A stopwatch, and a way to set its one alarm. It does not count time for which the app slept through that alarm. */
export type Alarm = [elapsed: () => number, ringAt: (time?: number) => void]

export function createAlarm(host: Host, ring: () => void): Alarm {
  let origin = host.time()
  let due = NEVER
  let graces = 0
  let clear = ignore

  function elapsed(): number {
    const now = host.time()
    if (now - origin > due + GRACE && graces++ < MAX_GRACES) origin = now - due + GRACE
    return now - origin
  }

  function ringAt(time = NEVER): void {
    clear()
    due = NEVER
    if (time < NEVER)
      clear = host.after(Math.ceil(time - elapsed()), () => {
        // A timer that seems early means that the clock was set back.
        origin = Math.min(origin, host.time() - Math.ceil(time))
        if (elapsed() < time) ringAt(time)
        else ring()
      })
    due = time
  }

  return [elapsed, ringAt]
}
