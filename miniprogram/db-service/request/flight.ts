/** One request's sends, and the callers who share them. */
import { createSendLoop, type Channels } from '../attempts/send-loop'
import type { Job, Repeat, Send, SendLoop, Waiter } from '../attempts/types'
import { isTransient, type Failure } from '../errors/failure'
import { ROUTE_FIELDS } from '../protocol/wire'
import type { Answer, Report } from '../transport/send'
import { safely } from '../values/callbacks'
import { copyOf } from '../values/copy'
import { isObject, type Data } from '../values/guards'
import type { Caller } from './caller'
import type { Monitor } from './monitor'
import type { Scope } from './scope'

/** What a pipeline says of its flight. */
export interface Voyage<Result> extends Partial<Pick<Job<Result>, 'mayHaveRun' | 'onAbandon' | 'onEnd'>> {
  repeat(): Repeat
  /** `caller` is the earliest who still waits. */
  send(send: Send, caller: Caller, isWanted: () => boolean): Promise<Report<Result>>
  /** Some send has come back. */
  onReport?(report: Report<Result>): void
  /** Comes before any caller gets the answer. `waiting` is empty when it is late. */
  onAnswer?(answer: Answer<Result>, waiting: Caller[]): void
}

export interface Flight<Result = unknown> {
  loop: SendLoop
  /** `receive` gets a copy of the answer, even if the caller has stopped waiting for it by then. */
  board(caller: Caller, timeLeft: number, receive: (answer: Answer<Result>) => void): void
}

interface Passenger<Result> {
  caller: Caller
  receive(answer: Answer<Result>): void
}

const routeOf = (data: Data = {}) =>
  ROUTE_FIELDS.map((field) => (field in data && !isObject(data[field]) ? (data[field] as string) : '')).join()

export function createFlight<Result>(
  channels: Channels,
  monitor: Monitor,
  first: Caller,
  scope: Scope,
  voyage: Voyage<Result>,
  /** Comes before anyone is told of the end, so that a call that they make in turn is a new one. */
  unlist: () => void,
): Flight<Result> {
  const { name, isTask, mode, payload } = first.call.request
  const passengers: Passenger<Result>[] = []
  const waiting = () => passengers.map(({ caller }) => caller).filter((caller) => !caller.isSettled)
  /** Events about sends carry the id of the earliest caller who still waits. */
  const lead = () => (first.isSettled && waiting()[0]) || first
  let wasHeld = false

  const loop = createSendLoop<Result>(channels, {
    destination: { env: scope.env, name, isTask, route: routeOf(payload?.data) },
    isWrite: mode !== 'read',
    mayHaveRun: !!voyage.mayHaveRun,
    // Data that is large, or uploads anew, would only compete with its own copy for the link.
    repeat() {
      const repeat = voyage.repeat()
      return repeat === 'hedge' && (payload?.kilobytes || payload?.uploads) ? 'retry' : repeat
    },
    send(send) {
      const { attempt, reason, failure } = send
      const caller = lead()
      wasHeld = false
      monitor.countSend(name)
      caller.emit('send', { attempt, reason })
      const report = voyage.send(send, caller, loop.isWaitedFor)
      if (reason === 'retry' || reason === 'hedge')
        caller.emit(reason, {
          attempt,
          delay: Math.ceil(send.delay),
          code: reason === 'retry' ? failure?.code : undefined,
        })
      return report
    },
    onReport(attempt, report, wins) {
      lead().emit('reply', { attempt, wins, code: report.type === 'failure' ? report.failure.code : undefined })
      voyage.onReport?.(report)
    },
    onBreaker: (isOpen) => lead().emit(isOpen ? 'breaker-open' : 'breaker-close'),
    onAnswer(answer) {
      voyage.onAnswer?.(answer, waiting())
      // The last caller gets the original, once every copy has been made.
      passengers.forEach((passenger, index) =>
        passenger.receive(index < passengers.length - 1 ? { ...answer, result: copyOf(answer.result) } : answer),
      )
    },
    onAbandon: (failure) => voyage.onAbandon?.(failure),
    onEnd(neverRan) {
      unlist()
      voyage.onEnd?.(neverRan)
    },
  })

  function waiterOf(caller: Caller, timeLeft: number): Waiter {
    const { limits, isUrgent, retryOn, cache } = caller.call.policy
    return {
      limits,
      timeLeft,
      isUrgent,
      isWatchful: caller.isShown || !!cache,
      wantsRetry: (failure: Failure) => (retryOn ? !!safely(retryOn, caller.errorOf(failure)) : isTransient(failure)),
      onProgress(progress) {
        if (progress.obstacle?.code === 'CIRCUIT_OPEN' && !wasHeld) {
          wasHeld = true
          caller.emit('held')
        }
        caller.progress(progress)
      },
      onFailure: (failure) => caller.fail(failure),
    }
  }

  return {
    loop,
    board(caller, timeLeft, receive) {
      const waiter = waiterOf(caller, timeLeft)
      caller.isShared = caller !== first
      caller.wait = {
        attempts: loop.attempts,
        end: (failure) => loop.dismiss(waiter, failure),
        stop: () => loop.stop(),
      }
      passengers.push({ caller, receive })
      if (caller.isShared) caller.emit('join', { joined: first.id })
      loop.join(waiter)
    },
  }
}
