import { createAlarm } from './alarm'
import type { Call } from './call'
import { createError, notApplied, withOutcome, type Failure } from './errors'
import { safely, type Host } from './host'
import type { Link } from './link'
import type { Route } from './pace'
import { createSchedule, type Reason, type Schedule } from './schedule'
import type { Answer, Report, Transport } from './transport'
import type { DbError } from './types'

/** A hedge is not worth mentioning to the user until the wait is this long. */
const NOTICEABLE = 2000
export const TIMED_OUT: Failure = { code: 'TIMEOUT', outcome: 'unknown', detail: 'no answer in time' }

/** Who the attempts report to. */
export interface Owner {
  /** The call goes on. `obstacle` is why it cannot get on just now: the phone is offline, or the breaker is open. */
  progress(obstacle?: Failure): void
  /** A send came back, perhaps after the end. */
  returned(): void
  /** The flight's answer or failure. An answer can follow a failure. */
  end(report: Report): void
  /** Nothing is left to wait for. */
  close(): void
  sent(reason: Reason, wait: number, after?: Failure): void
  breakerChanged(isOpen: boolean): void
}

/** The sends of one flight. Several can be in the air, and the first answer wins. */
export interface Attempts {
  sends: number
  retrying: boolean
  /** Starts sending, with `time` left. Also resumes a write that its callers had left. */
  start(call: Call, time: number): void
  /** Follows the network's state from now on. A call that goes well needs no listener. */
  watch(): void
  /** The last caller has left. A write that is in the air stays open, and so keeps its lock. */
  abandon(): void
  /** No more sends, though those in the air may still answer. */
  stop(): void
  /** Widens a failure's outcome to cover every send. */
  judge(failure: Failure): Failure
}

export function createAttempts(host: Host, link: Link, route: Route, transport: Transport, owner: Owner): Attempts {
  const alarm = createAlarm(host, wake)
  /** When each unanswered send left. */
  const inAir: number[] = []
  let call: Call
  let schedule: Schedule
  let deadline = 0
  let resumedAt = 0
  let latest: Failure | undefined
  let error: DbError | undefined
  let mayHaveRun = !!transport.inherited
  let wanted = false
  let stopped = false
  let answered = false
  let closed = false

  const isWanted = () => wanted && !stopped
  const isPlanned = () => !stopped && schedule.reason !== 'hedge'
  const expiry = () => Math.max(inAir[inAir.length - 1]!, resumedAt) + call.timeout
  const judge = (failure: Failure) => (mayHaveRun || inAir.length ? withOutcome(failure, 'unknown') : failure)

  /** Does whatever is due, and sets the alarm for what comes next. */
  function step(hurried = false): void {
    if (closed) return
    const now = alarm.elapsed()
    link.held.delete(step)
    if (!wanted) return inAir.length && call.mode !== 'read' && now < deadline ? alarm.ringAt(deadline) : close()
    if (now >= deadline) return giveUp(inAir.length ? TIMED_OUT : latest || notApplied('CIRCUIT_OPEN'))
    if (!isPlanned()) {
      if (!inAir.length) return giveUp(latest || notApplied('CANCELLED'))
      if (now >= expiry()) return retryOrGiveUp(TIMED_OUT)
    }

    let sendAt = stopped ? Infinity : schedule.dueAt(hurried)
    let obstacle = host.offline ? notApplied('NETWORK', 'the phone is offline') : undefined
    if (sendAt <= now) {
      const exempt = hurried || host.offline
      const delay = link.delay(schedule.reason, exempt)
      if (delay <= 0) return send(now, exempt)
      sendAt = now + delay
      link.held.add(step)
      if (link.isOpen() && isPlanned()) obstacle = notApplied('CIRCUIT_OPEN')
    }

    if ((obstacle && !host.offline) || (attempts.sends > 1 && now >= NOTICEABLE)) attempts.retrying = true
    const noticeAt = attempts.sends > 1 && !attempts.retrying ? NOTICEABLE : Infinity
    alarm.ringAt(Math.min(deadline, sendAt, noticeAt, isPlanned() ? Infinity : expiry()))
    owner.progress(obstacle && judge(obstacle))
  }

  function wake(): void {
    attempts.watch()
    step()
  }

  function send(now: number, exempt: boolean): void {
    const { reason, wait } = schedule
    const tellLink = link.depart(reason, exempt)
    const tellRoute = route.depart()
    schedule.take(now)
    inAir.push(now)
    transport.send({ attempt: ++attempts.sends, error }, isWanted, (report) => {
      const wins = !!report.answer && !answered
      const wasOpen = link.isOpen()
      tellLink(report, wins)
      tellRoute(report, wins, inAir[0]! < now)
      inAir.splice(inAir.indexOf(now), 1)
      const changed = wasOpen !== link.isOpen()
      receive(report, wins)
      if (changed) owner.breakerChanged(!wasOpen)
      if (wins || changed) link.release(changed)
    })
    owner.sent(reason, wait, reason === 'retry' ? latest : undefined)
    step()
  }

  function receive(report: Report, wins: boolean): void {
    const { failure, final } = report
    if (!failure || failure.outcome !== 'not-applied' || final) mayHaveRun = true
    owner.returned()
    if (wins || (final && !answered)) {
      answered = true
      close()
      owner.end(report)
    } else if (!wanted) step()
    else if (failure) retryOrGiveUp(failure)
    else {
      latest = TIMED_OUT
      schedule.planAsk(alarm.elapsed())
      wake()
    }
  }

  function retryOrGiveUp(failure: Failure): void {
    const now = alarm.elapsed()
    const { retryOn } = call.options
    latest = failure
    error = createError(judge(failure), call.name, attempts.sends, call.mode !== 'read')
    const isTransient = retryOn ? safely(retryOn, error) : error.retryable
    if (isTransient && (call.mode || error.outcome === 'not-applied'))
      schedule.planRetry(now, deadline, failure.retryAfter)
    if (!isTransient || !(isPlanned() || now < expiry())) return giveUp(failure)
    attempts.retrying = true
    wake()
  }

  function giveUp(failure: Failure): void {
    attempts.abandon()
    owner.end({ failure: judge(failure) })
  }

  function close(): void {
    if (closed) return
    closed = true
    wanted = false
    alarm.ringAt()
    link.held.delete(step)
    host.unwatch(step)
    if (!mayHaveRun && !inAir.length) transport.release()
    owner.close()
  }

  const attempts: Attempts = {
    sends: 0,
    retrying: false,
    judge,
    start(next, time) {
      const now = alarm.elapsed()
      const isResumed = inAir.length > 0
      call = next
      schedule = createSchedule(host, call, route)
      wanted = true
      stopped = false
      // A resumed plain write can only wait for the send that it has made, and keeps its deadline.
      if (isResumed && !call.mode) resumedAt = now
      else deadline = now + time
      if (isResumed && now < expiry()) schedule.take(now)
      step()
    },
    watch: () => void (wanted && host.watch(step)),
    abandon() {
      wanted = false
      step()
    },
    stop() {
      stopped = true
      step()
    },
  }
  return attempts
}
