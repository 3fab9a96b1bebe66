import { NEVER } from './alarm'
import { backoff } from './backoff'
import type { Call } from './call'
import type { Host } from './host'
import { DEDUPES, type Route } from './routes'

const MAX_EXTRA_SENDS = 5
const MAX_RETRIES = 3
/** Asking about a write in progress is cheap, and its user is waiting. */
const ASKING = { maxDelay: 2000 }
/** Asking can go on for 30 s, so its hedges leave this many sends for failures. */
const KEPT_WHILE_ASKING = 2
/** "Offline" is only a hint, so a call is still tried this many times in its deadline. Reconnecting brings the rest. */
const TRIES_WHILE_OFFLINE = 3

/** Why a send is made. From `RETRY` up, it counts against limits. */
export const FIRST = 0
export const ASK = 1
export const RETRY = 2
export const HEDGE = 3
export type Reason = typeof FIRST | typeof ASK | typeof RETRY | typeof HEDGE

/** Decides a flight's next send. Times are on the flight's stopwatch. */
export interface Schedule {
  /** Unless another send has been planned, the next is a hedge. */
  reason: Reason
  /** How long the next send has been put off. */
  wait: number
  /** When the next send is due, or `NEVER`. When `hurried`, as soon as it is allowed. */
  dueAt(hurried?: boolean): number
  /** Plans a retry, if one is left and fits before `deadline`, or an ask. */
  plan(reason: typeof RETRY | typeof ASK, now: number, deadline: number, retryAfter?: number): void
  /** Notes that the next send is being made. */
  take(now: number): void
}

export function createSchedule(host: Host, call: Call, route: Route): Schedule {
  const { mode, maxRetries, hedgeAfter } = call
  const made: Record<Reason, number> = [0, 0, 0, 0]
  let plannedAt = 0
  let sentAt = 0
  let notBefore = 0

  const extraLeft = () => (maxRetries == null ? MAX_EXTRA_SENDS : maxRetries) - made[RETRY] - made[HEDGE]

  const schedule: Schedule = {
    reason: FIRST,
    wait: 0,
    dueAt(hurried) {
      if (schedule.reason === HEDGE) {
        const isSafe = !call.isWrite || (mode === 'token' && route.known[DEDUPES])
        const isUseful = hedgeAfter !== false && !call.kilobytes && !call.uploads && !host.isOffline
        if (!isSafe || !isUseful || extraLeft() <= (made[ASK] && KEPT_WHILE_ASKING)) return NEVER
        plannedAt = sentAt + (schedule.wait = hedgeAfter == null ? route.hedgeDelay(made[HEDGE]) : hedgeAfter)
      }
      const offlineUntil =
        host.isOffline && schedule.reason === RETRY ? sentAt + call.deadline / TRIES_WHILE_OFFLINE : 0
      return Math.max(notBefore, offlineUntil, hurried ? 0 : plannedAt)
    },
    plan(reason, now, deadline, retryAfter = 0) {
      notBefore = Math.max(notBefore, now + retryAfter)
      const wait = Math.max(backoff(made[reason], reason === ASK ? ASKING : call, host.dice()), retryAfter)
      const isLeft = extraLeft() > 0 && (maxRetries || made[RETRY] < MAX_RETRIES) && now + wait < deadline
      if (schedule.reason !== HEDGE || (reason === RETRY && !isLeft)) return
      schedule.reason = reason
      plannedAt = now + (schedule.wait = wait)
    },
    take(now) {
      made[schedule.reason]++
      schedule.reason = HEDGE
      sentAt = now
    },
  }
  return schedule
}
