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

/** `givenBack` is how long before its alarm the stopwatch resumes after such a sleep. */
export function createAlarm(host: Host, ring: () => void, givenBack = GRACE): Alarm {
  let readAt = host.time()
  let passed = 0
  let due = NEVER
  let graces = 0
  let clear = ignore

  function elapsed(): number {
    const now = host.time()
    passed += Math.max(0, now - readAt)
    readAt = now
    if (passed > due + GRACE && graces++ < MAX_GRACES) passed = Math.max(0, due - givenBack)
    return passed
  }

  /** `time` follows from a reading that has just been taken. */
  function ringAt(time = NEVER): void {
    clear()
    if (time < NEVER)
      clear = host.after(Math.ceil(time - passed), () => {
        // The timer is believed, even if the clock was set back meanwhile.
        readAt = Math.min(readAt, host.time() - Math.ceil(time - passed))
        if (elapsed() < time) ringAt(time)
        else ring()
      })
    due = time
  }

  return [elapsed, ringAt]
}
