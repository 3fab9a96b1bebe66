import { askDelay, retryDelay } from './backoff'
import type { Call } from './call'
import type { Host } from './host'
import type { Route } from './pace'

const MAX_EXTRA_SENDS = 5
const MAX_RETRIES = 3
/** Asking about a write in progress can go on for 30 s, so its hedges leave this many sends for failures. */
const KEPT_WHILE_ASKING = 2
/** "Offline" is only a hint, so a call is still tried this many times in its deadline. Reconnecting brings the rest. */
const TRIES_WHILE_OFFLINE = 3

/** Why a send is made. Only retries and hedges count against any limit. */
export type Reason = 'first' | 'ask' | 'retry' | 'hedge'

/** Decides a flight's next send. Times are on the flight's stopwatch. */
export interface Schedule {
  /** Unless another send has been planned, the next is a hedge. */
  reason: Reason
  /** How long the next send has been put off. */
  wait: number
  /** When the next send is due, or Infinity. When `hurried`, as soon as it is allowed. */
  dueAt(hurried?: boolean): number
  /** Plans a retry, if one is left and fits before `deadline`. */
  planRetry(now: number, deadline: number, retryAfter?: number): void
  planAsk(now: number): void
  /** Notes that the next send is being made. */
  take(now: number): void
}

export function createSchedule(host: Host, call: Call, route: Route): Schedule {
  const { mode, options } = call
  const { maxRetries, hedgeAfter } = options
  const mayCopy = hedgeAfter !== false && !call.kilobytes && !call.uploads
  const count: Record<Reason, number> = { first: 0, ask: 0, retry: 0, hedge: 0 }
  let plannedAt = 0
  let sentAt = 0
  let notBefore = 0

  const extraLeft = () => (maxRetries == null ? MAX_EXTRA_SENDS : maxRetries) - count.retry - count.hedge

  function plan(reason: Reason, now: number, wait: number): void {
    if (schedule.reason !== 'hedge') return
    schedule.reason = reason
    schedule.wait = wait
    plannedAt = now + wait
  }

  const schedule: Schedule = {
    reason: 'first',
    wait: 0,
    dueAt(hurried) {
      let at = plannedAt
      if (schedule.reason === 'hedge') {
        const isSafe = mode === 'read' || (mode === 'token' && route.known.dedupes)
        if (!isSafe || !mayCopy || host.offline || extraLeft() <= (count.ask && KEPT_WHILE_ASKING)) return Infinity
        schedule.wait = hedgeAfter == null ? route.hedgeDelay(count.hedge) : (hedgeAfter as number)
        at = sentAt + schedule.wait
      } else if (schedule.reason === 'retry' && host.offline)
        at = Math.max(at, sentAt + call.deadline / TRIES_WHILE_OFFLINE)
      return Math.max(notBefore, hurried ? 0 : at)
    },
    planRetry(now, deadline, retryAfter = 0) {
      notBefore = Math.max(notBefore, now + retryAfter)
      const wait = Math.max(retryDelay(count.retry + 1, options, host.random()), notBefore - now)
      const isLeft = extraLeft() > 0 && (maxRetries != null || count.retry < MAX_RETRIES)
      if (isLeft && now + wait < deadline) plan('retry', now, wait)
    },
    planAsk: (now) => plan('ask', now, askDelay(count.ask + 1, host.random())),
    take(now) {
      count[schedule.reason]++
      schedule.reason = 'hedge'
      sentAt = now
    },
  }
  return schedule
}
