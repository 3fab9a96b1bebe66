import { createAlarm, type Alarm } from './alarm'
import { TIMED_OUT, type Attempts } from './attempts'
import type { Lookup } from './cache'
import type { Call } from './call'
import type { Context } from './context'
import { declaresFailure, unwrap, type Unwrapped } from './envelopes'
import { createError, notApplied, withOutcome, type Failure } from './errors'
import { ignore, safely } from './host'
import { createIndicator } from './loading'
import type { Answer } from './transport'
import type { DbError, DbResponse, Status } from './types'

/** An earlier answer would hide these from the app. */
const NO_FALLBACK = /CANCELLED|BUSINESS|PERMISSION|CONFIG|INVALID/

/** One promise, with what goes with it alone: its states, its cached answer, its cancellation and its deadline. */
export interface Caller {
  call: Call
  settled: boolean
  /** It shows or does something else when the phone is offline. */
  caresForNetwork: boolean
  timeLeft(): number
  /** From now on its token, or a change of account, cancels it. */
  listen(): void
  /** Waits for something other than its own flight, until its deadline. */
  waitOr(expired: () => void): void
  /** Takes its cache entry, and settles if that is fresh. */
  consult(lookup: Lookup): void
  /** Joins a flight's attempts. `leave` is called on settling, and told whether the answer was stale. */
  board(attempts: Attempts, shared: boolean, leave: (stale: boolean) => void): void
  progress(obstacle?: Failure): void
  answer(answer: Answer, result: unknown, flight: number): void
  fail(failure: Failure, result?: unknown): void
  /**
   * The account has changed. A write that was sent may still be answered, but is not sent again. A call that waits for
   * `ready` goes on only if that `isSigningIn` the first account.
   */
  disown(isSigningIn: boolean): void
}

export function createCaller(
  { host, messages, monitor, tokens, callers }: Context,
  call: Call,
  resolve: (response: DbResponse) => void,
  reject: (error: DbError) => void,
): Caller {
  const { name, options, mode } = call
  const { onState, loading, cancelToken } = options
  const startedAt = host.now()
  let attempts: Attempts | undefined
  let leave: (stale: boolean) => void = ignore
  let alarm: Alarm | undefined
  let onExpiry = ignore
  let stopListening = ignore
  let lookup: Lookup | undefined
  let cached: Unwrapped | undefined
  let shared = false
  let shown = ''
  const indicator = loading ? createIndicator(loading) : undefined

  const sends = () => (attempts ? attempts.sends : 0)
  const cachedAt = () => cached && lookup!.entry!.cachedAt

  function settle(status: Status, response?: DbResponse, error?: DbError): void {
    const stale = status === 'stale'
    const code = error && error.code
    const message = stale ? messages.stale : error ? error.userMessage : ''
    caller.settled = true
    callers.delete(caller)
    stopListening()
    if (alarm) alarm.ringAt()
    leave(stale)
    if (response) resolve(response)
    else reject(error!)

    const waited = host.now() - startedAt
    const type = stale ? 'fallback' : error ? 'failure' : 'success'
    monitor.countCall(name, waited, code)
    monitor.emit({ type, name, attempt: sends(), code, elapsed: waited })
    if (indicator) indicator.end(response || code === 'CANCELLED' || code === 'BUSY' ? '' : message)
    if (onState && code !== 'CANCELLED')
      safely(onState, {
        status,
        result: response && response.result,
        attempt: sends(),
        message,
        cachedAt: response && response.cachedAt,
      })
  }

  function respond(result: unknown, { requestID, replayed = false }: Answer, storedAt?: number, error?: DbError): void {
    const response = {
      result,
      requestID,
      attempts: sends(),
      stale: !!error,
      cachedAt: storedAt,
      error,
      shared,
      replayed,
    }
    settle(error ? 'stale' : 'success', response, error)
  }

  function serveCached(error?: DbError): void {
    lookup!.touch()
    respond(cached!.result, {}, cachedAt(), error)
  }

  function cancel(why?: string): void {
    const cancelled = notApplied('CANCELLED', why)
    caller.fail(attempts ? attempts.judge(cancelled) : cancelled)
  }

  const caller: Caller = {
    call,
    settled: false,
    caresForNetwork: !!(onState || loading),
    timeLeft: () => call.deadline - (alarm ? alarm.elapsed() : 0),
    listen() {
      callers.add(caller)
      if (cancelToken) stopListening = cancelToken.onCancel(() => cancel())
    },
    waitOr(expired) {
      onExpiry = expired
      alarm = alarm || createAlarm(host, () => onExpiry())
      alarm.ringAt(call.deadline)
    },
    consult(found) {
      lookup = found
      const opened = found.entry && unwrap(options, found.entry.result)
      if (!opened || opened.failure) return
      cached = opened
      caller.caresForNetwork = true
      if (found.fresh) serveCached()
    },
    board(flight, joins, onLeave) {
      attempts = flight
      leave = onLeave
      shared = joins
      if (shared) caller.waitOr(() => caller.fail(flight.judge(TIMED_OUT)))
      else if (alarm) alarm.ringAt()
    },
    progress(obstacle) {
      // A write that has gone out waits for the breaker like a read, since its user needs to know what came of it.
      const isRefused = obstacle && obstacle.code === 'CIRCUIT_OPEN' && mode !== 'read' && !sends()
      if (obstacle && (cached || isRefused)) return caller.fail(obstacle)
      if (caller.settled || !(onState || indicator)) return
      const status = host.offline ? 'offline' : attempts && attempts.retrying ? 'retrying' : 'loading'
      // A quick hedge changes nothing that the user sees.
      const attempt = status === 'loading' ? 1 : sends()
      const summary = [status, attempt, !cached].join()
      if (summary === shown) return
      shown = summary
      const message = messages[status]
      if (indicator) indicator.show(message, status === 'loading')
      if (onState) safely(onState, { status, result: cached && cached.result, attempt, message, cachedAt: cachedAt() })
    },
    answer(answer, raw, flight) {
      const store = lookup && (options.unwrap || !declaresFailure(raw)) ? lookup.prepare(raw, flight) : ignore
      const { result, failure } = unwrap(options, raw)
      if (failure) return caller.fail(failure)
      store()
      if (!caller.settled) respond(result, answer)
    },
    fail(failure, result) {
      if (caller.settled) return
      // Turned away before any flight, it must still answer for earlier calls under its token.
      const inherits =
        !attempts && mode === 'token' && failure.code !== 'BUSY' && call.identity && tokens.isPending(call)
      const error = createError(
        inherits ? withOutcome(failure, 'unknown') : failure,
        name,
        sends(),
        mode !== 'read',
        messages,
      )
      if (result !== undefined) error.result = result
      if (call.kilobytes) error.message += `. Its data is ${call.kilobytes} KB, and phones can fail above 100 KB`
      if (cached && !NO_FALLBACK.test(error.code)) serveCached(error)
      else settle('error', undefined, error)
    },
    disown(isSigningIn) {
      if (attempts && mode !== 'read') attempts.stop()
      else if (attempts || !isSigningIn) cancel('the account changed')
    },
  }

  return caller
}
