import { NEVER, createAlarm } from './alarm'
import type { Call } from './call'
import type { Caller } from './caller'
import { copyOf } from './codec'
import type { Context } from './context'
import { createError, notApplied, unknown, withOutcome, type Failure } from './errors'
import { createLink } from './link'
import { ASK, HEDGE, RETRY, createSchedule, type Schedule } from './schedule'
import { createTokenTransport } from './token-transport'
import { claim, release } from './tokens'
import { transmit, type Report, type Transport } from './transport'
import type { DbError, DbEvent } from './types'
import { remember, safely } from './util'

/** A wait is not worth mentioning to the user until it is this long, and longer than its function's usual. */
const NOTICEABLE = 2500
/** One answer wakes this many held calls, and each of their answers as many more. */
const WOKEN_PER_ANSWER = 9

/** One call's sends, and the callers who wait for them. Several sends can be in the air, and the first answer wins. */
export interface Flight {
  /** Rises with each flight. */
  serial: number
  made: number
  boarded: Caller[]
  isRetrying?: boolean
  /** No more sends, though those in the air may still answer. */
  isStopped?: boolean
  /** Why it cannot get on just now: the phone is offline, or the breaker is open. */
  obstacle?: Failure | false
  /** Widens a failure's outcome to cover every send, also those still to be made for other callers. */
  judge(failure: Failure): Failure
  /** The first caller starts the sends. So does one who finds a write that all others have left. */
  board(caller: Caller, call: Call, timeLeft: number): void
  /** After the last caller, nothing more is sent. A write that is in the air stays open, and so keeps its lock. */
  leave(caller: Caller): void
  /** Does whatever is due, and sets the alarm for what comes next. */
  step(hurried?: boolean): void
}

let launched = 0

export function launch(context: Context, call: Call, isInherited: unknown, onClose: () => void): Flight {
  const { host, monitor } = context
  const { name, mode, isWrite } = call
  const [elapsed, ringAt] = createAlarm(host, wake)
  const link = remember(context.links, call.isTask ? call.lane : call.env, () => createLink(host))
  const route = context.routeOf(call)
  const waiting = new Set<Caller>()
  /** A late answer still refreshes the cache entry of a caller who has left. */
  const boarded: Caller[] = []
  let mayHaveRun = isInherited
  let inAir = 0
  let schedule: Schedule
  let deadline: number
  let expiry: number
  let latest: Failure | undefined
  let error: DbError | undefined
  let isAnswered: unknown
  let isClosed: boolean

  const isWanted = () => waiting.size && !flight.isStopped
  const isPlanned = () => !flight.isStopped && schedule.reason !== HEDGE
  const judge = (failure: Failure) => (mayHaveRun || inAir ? withOutcome(failure, 'unknown') : failure)
  const expire = () => isWrite && context.answers.expire(call.invalidates)
  const emit = (type: DbEvent['type'], failure?: Failure, delay?: number) =>
    monitor.emit(type, name, flight.made, elapsed(), failure, delay)
  const transport: Transport =
    mode === 'token'
      ? createTokenTransport(context, call, route, isInherited, isWanted)
      : (isWrite && claim(context, call), (attempt) => transmit(host, call, attempt, isWanted))

  function step(hurried?: boolean): void {
    const now = elapsed()
    link.held.delete(step)
    if (isClosed) return
    if (!waiting.size) return inAir && isWrite && now < deadline ? ringAt(deadline) : close()
    if (now >= deadline || !(inAir || isPlanned()))
      return giveUp(inAir ? unknown('TIMEOUT') : latest || notApplied(flight.isStopped ? 'CANCELLED' : 'CIRCUIT_OPEN'))
    if (!isPlanned() && now >= expiry) return retryOrGiveUp(unknown('TIMEOUT'))

    const exempt = hurried || host.isOffline
    let sendAt = flight.isStopped ? NEVER : schedule.dueAt(hurried)
    let isBlocked = false
    if (sendAt <= now) {
      sendAt = now + link.waitFor(schedule.reason, exempt)
      if (sendAt <= now) return send(now, exempt)
      isBlocked = link.isOpen() && isPlanned()
    }
    if (isBlocked || flight.made > 1 || flight.isRetrying) link.held.add(step)

    // A plain write is not going to be retried, so it does not say so.
    const noticeAt = mode ? Math.max(NOTICEABLE, route.usual()) : NEVER
    if (isBlocked || now >= noticeAt) flight.isRetrying = true
    ringAt(Math.min(deadline, sendAt, flight.isRetrying ? NEVER : noticeAt, isPlanned() ? NEVER : expiry))
    flight.obstacle = (isBlocked || host.isOffline) && judge(notApplied(isBlocked ? 'CIRCUIT_OPEN' : 'NETWORK'))
    waiting.forEach((caller) => caller.progress())
  }

  /** A call that goes well costs the platform no listener. */
  function wake(): void {
    if (waiting.size) host.watch(step)
    step()
  }

  function send(now: number, exempt?: boolean): void {
    const { reason, wait } = schedule
    const tellLink = link.depart(reason, exempt)
    const tellRoute = route.depart()
    const attempt = ++flight.made
    schedule.take(now)
    expiry = now + call.timeout
    inAir++
    monitor.tally(name).made++
    void transport({ attempt, error }).then((report) => {
      const wins = !isAnswered && (report.answer || report.isVerdict)
      const wasOpen = link.isOpen()
      tellLink(report, wins)
      tellRoute(report, wins)
      inAir--
      if (wasOpen !== link.isOpen()) emit(wasOpen ? 'breaker-close' : 'breaker-open')
      receive(report, wins)
      if (wins) [...link.held].slice(0, WOKEN_PER_ANSWER).forEach((other) => other())
    })
    if (reason >= RETRY)
      emit(reason === HEDGE ? 'hedge' : 'retry', reason === RETRY ? latest : undefined, Math.ceil(wait))
    step()
  }

  function receive({ answer, fault }: Report, wins: unknown): void {
    if (!fault || fault.outcome !== 'not-applied') mayHaveRun = true
    expire()
    if (wins) {
      isAnswered = true
      if (waiting.size) release(context, call)
      close()
      // The last caller gets the original, once every copy has been made.
      boarded.forEach((caller, index) =>
        answer
          ? caller.answer(answer, boarded[index + 1] ? copyOf(answer.result) : answer.result)
          : caller.reject(fault!),
      )
    } else if (!waiting.size) step()
    else if (fault) retryOrGiveUp(fault)
    else {
      latest = unknown('TIMEOUT')
      schedule.plan(ASK, elapsed(), deadline)
      wake()
    }
  }

  function retryOrGiveUp(failure: Failure): void {
    const now = elapsed()
    error = createError(judge((latest = failure)), call, flight.made)
    // A reply without the server half's mark has a result, and stops all sends.
    const isTransient = call.retryOn && !('result' in failure) ? safely(call.retryOn, error) : error.retryable
    if (isTransient && (mode || error.outcome === 'not-applied'))
      schedule.plan(RETRY, now, deadline, failure.retryAfter)
    if (!isTransient || !(isPlanned() || (inAir && now < expiry))) return giveUp(failure)
    flight.isRetrying = true
    wake()
  }

  function giveUp(failure: Failure): void {
    const callers = [...waiting]
    waiting.clear()
    step()
    callers.forEach((caller) => caller.reject(judge(failure)))
  }

  function close(): void {
    if (isClosed) return
    isClosed = true
    waiting.clear()
    ringAt()
    link.held.delete(step)
    host.unwatch(step)
    if (!mayHaveRun && !inAir) release(context, call)
    onClose()
  }

  const flight: Flight = {
    serial: ++launched,
    made: 0,
    boarded,
    judge: (failure) => (waiting.size > 1 ? withOutcome(failure, 'unknown') : judge(failure)),
    step,
    board(caller, own, timeLeft) {
      const now = elapsed()
      boarded.push(caller)
      flight.isStopped = false
      if (waiting.add(caller).size > 1) caller.progress()
      else {
        call = own
        schedule = createSchedule(host, call, route)
        // A plain write that is taken up again can only wait for the send that it has made, within its first deadline.
        if (mode || !inAir) deadline = now + timeLeft
        if (inAir && (!mode || now < expiry)) {
          schedule.take(now)
          expiry = now + call.timeout
        }
        // At the start too, since the app may be killed before the end.
        expire()
        step()
      }
      if (waiting.size && (own.cache || own.isShown)) host.watch(step)
    },
    leave(caller) {
      if (!isClosed) expire()
      if (waiting.delete(caller) && !waiting.size) step()
    },
  }
  return flight
}
