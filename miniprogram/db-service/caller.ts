import { NEVER, createAlarm } from './alarm'
import type { Flight } from './attempts'
import type { Lookup } from './cache'
import type { Call } from './call'
import type { Context } from './context'
import { declaresFailure, unwrap } from './envelopes'
import { createError, isAny, notApplied, unknown, withOutcome, type Failure } from './errors'
import { showLoading } from './loading'
import { messageFor } from './messages'
import { mayInherit } from './tokens'
import type { Answer } from './transport'
import type { DbError, DbResponse, Status } from './types'
import { ignore, safely } from './util'

/** One promise, with what goes with it alone: its states, its cached answer, its cancellation and its deadline. */
export interface Caller {
  isSettled?: boolean
  /** Waits for something other than a flight of its own, until its deadline. */
  waitOr(expired: () => void): void
  /** Takes its cache entry, and settles if that is fresh. */
  consult(lookup: Lookup): void
  enter(flight: Flight): void
  /** Shows the state of a call that goes on, or ends it if its flight's obstacle leaves something better to do. */
  progress(): void
  answer(answer: Answer, result: unknown): void
  reject(failure: Failure): void
  /**
   * The account has changed. A write that was sent may still be answered, but is not sent again. A call that waits for
   * `ready` goes on only if that `isSigningIn` the first account.
   */
  disown(isSigningIn: unknown): void
}

export function createCaller(
  context: Context,
  call: Call,
  resolve: (response: DbResponse) => void,
  reject: (error: DbError) => void,
): Caller {
  const { host, monitor, callers } = context
  const { name, isWrite, leaving, paint } = call
  // A call that slept while it waited for `ready` gets all its time back, since it has yet to be sent.
  const [elapsed, ringAt] = createAlarm(host, () => onExpiry(), NEVER)
  let onExpiry = ignore
  let flight: Flight | undefined
  let prepare: Lookup[0] | undefined
  let result: unknown
  let cachedAt: number | undefined
  let shared = false
  let shown: string
  let stops: (false | undefined | (() => void))[] = []

  const isCached = () => cachedAt! >= 0
  const attempts = () => (flight ? flight.made : 0)

  function show(status: Status, attempt: number, error?: DbError): void {
    const message =
      status === 'error' ? error!.userMessage : status === 'success' ? '' : messageFor(status, call.messages)
    const state = { status, result, attempt, message, cachedAt }
    if (call.loading) showLoading(call, state, error)
    if (paint) paint(state, error, call.scope)
    if (!(leaving && leaving.cancelled) && !(error && error.code === 'CANCELLED')) safely(call.onState, state)
  }

  function settle(status: Status, error?: DbError, { requestID, replayed = false }: Answer = {}): void {
    const stale = status === 'stale'
    const waited = elapsed()
    caller.isSettled = true
    callers.delete(caller)
    ringAt()
    stops.forEach((stop) => stop && stop())
    if (flight) flight.leave(caller)
    if (status === 'error') reject(error!)
    else resolve({ result, requestID, attempts: attempts(), stale, cachedAt, error, shared, replayed })
    monitor.count(name, waited, error)
    monitor.emit(stale ? 'fallback' : error ? 'failure' : 'success', name, attempts(), waited, error)
    if (call.isShown) show(status, attempts(), error)
  }

  function cancel(): void {
    prepare = undefined
    rejectHere(notApplied('CANCELLED'))
  }
  const rejectHere = (failure: Failure) => caller.reject(flight ? flight.judge(failure) : failure)

  const caller: Caller = {
    waitOr(expired) {
      onExpiry = expired
      ringAt(call.deadline)
    },
    consult([prepareStore, entry, isFresh]) {
      prepare = prepareStore
      const [opened, refusal] = entry ? unwrap(call, entry.result) : []
      if (!entry || refusal) return
      result = opened
      cachedAt = entry.cachedAt
      if (isFresh) settle('success')
    },
    enter(found) {
      const timeLeft = call.deadline - elapsed()
      flight = found
      shared = found.boarded.length > 0
      if (shared) caller.waitOr(() => rejectHere(unknown('TIMEOUT')))
      else ringAt()
      found.board(caller, call, timeLeft)
    },
    progress() {
      const obstacle = flight && flight.obstacle
      // A write that has gone out waits for the breaker like a read, since its user needs to know what came of it.
      if (obstacle && (isCached() || (isWrite && !attempts()))) return caller.reject(obstacle)
      const status = host.isOffline ? 'offline' : flight && flight.isRetrying ? 'retrying' : 'loading'
      // A quick hedge changes nothing that the user sees.
      const attempt = status === 'loading' ? 1 : attempts()
      if (call.isShown && !caller.isSettled && shown !== (shown = status + attempt + cachedAt)) show(status, attempt)
    },
    answer(answer, raw) {
      if (caller.isSettled && !prepare) return
      const store = prepare && !declaresFailure(call, raw) ? prepare(raw, flight!.serial) : ignore
      const [opened, refusal] = unwrap(call, raw)
      if (refusal) return caller.reject(refusal)
      store()
      if (caller.isSettled) return
      result = opened
      cachedAt = undefined
      settle('success', undefined, answer)
    },
    reject(failure) {
      if (caller.isSettled) return
      // Turned away before any flight, it must still answer for earlier calls under its token.
      const isCovering = !flight && !isAny(failure, 'BUSY', 'INVALID') && mayInherit(context, call)
      const error = createError(isCovering ? withOutcome(failure, 'unknown') : failure, call, attempts())
      // An earlier answer would hide these from the app.
      if (isAny(error, 'CANCELLED', 'BUSINESS', 'PERMISSION', 'CONFIG', 'INVALID')) result = cachedAt = undefined
      settle(isCached() ? 'stale' : 'error', error)
    },
    disown(isSigningIn) {
      if (flight && isWrite) {
        flight.isStopped = true
        flight.step()
      } else if (flight || !isSigningIn) cancel()
    },
  }

  callers.add(caller)
  stops = [call.cancelToken, !isWrite && leaving].map((token) => token && token.onCancel(cancel))
  return caller
}
