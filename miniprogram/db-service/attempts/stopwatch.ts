import { NEVER, type Host } from '../host/host'
import { ignore } from '../values/callbacks'

/**
 * A timer this late means that the app was suspended, or that the clock jumped. On return an overdue timer can fire
 * ahead of a waiting answer, so the alarm then rings this much later.
 */
const GRACE = 200
/** Keeps a phone whose timers are always late from putting an alarm off for ever. */
const MAX_GRACES = 10

/** Counts from its making, and leaves out any time for which the app slept through one of its alarms. */
export interface Stopwatch {
  elapsed(): number
  /** Sets an alarm for a time that follows from a reading just taken. Returns what clears it. */
  at(time: number, ring: () => void): () => void
}

interface Alarm {
  time: number
  ring: () => void
}

/** After such a sleep it resumes `givenBack` before that alarm. */
export function createStopwatch(host: Host, givenBack = GRACE): Stopwatch {
  const alarms = new Set<Alarm>()
  let readAt = host.now()
  let passed = 0
  /** When the one timer behind all alarms fires. */
  let due = NEVER
  let graces = 0
  let clearTimer = ignore

  function elapsed(): number {
    const now = host.now()
    if (now > readAt) passed += now - readAt
    readAt = now
    if (passed > due + GRACE && graces++ < MAX_GRACES) passed = Math.max(0, due - givenBack)
    return passed
  }

  function setTimer(time: number): void {
    clearTimer()
    // An alarm that is set for the past is no sign of a sleep.
    due = Math.max(time, passed)
    if (time >= NEVER) return
    const wait = Math.ceil(due - passed)
    const passedBefore = passed
    clearTimer = host.after(wait, () => {
      // The timer is believed, even if the clock was set back meanwhile.
      readAt = Math.min(readAt, host.now() - (passedBefore + wait - passed))
      const now = elapsed()
      const ringing = [...alarms].filter((alarm) => alarm.time <= now)
      setTimer(Math.min(NEVER, ...[...alarms].map((alarm) => (alarm.time > now ? alarm.time : NEVER))))
      for (const alarm of ringing.sort((a, b) => a.time - b.time)) if (alarms.delete(alarm)) alarm.ring()
    })
  }

  return {
    elapsed,
    at(time, ring) {
      if (time >= NEVER) return ignore
      const alarm = { time, ring }
      alarms.add(alarm)
      if (time < due && passed < due) setTimer(time)
      return () => {
        if (alarms.delete(alarm) && !alarms.size) setTimer(NEVER)
      }
    },
  }
}
