/** One promise, with what goes with it alone: its states, its events, its cached answer and its cancellation. */
import type { Progress } from '../attempts/types'
import type { Stamp } from '../cache/store'
import { mustBeShown } from '../errors/classify'
import { createError, type DbError } from '../errors/db-error'
import { notApplied, type Failure } from '../errors/failure'
import { messageFor } from '../errors/messages'
import type { Host } from '../host/host'
import type { TraceEvent } from '../telemetry/events'
import { ignore, quietly, safely } from '../values/callbacks'
import type { Call, Observer, Update } from './call'
import type { Monitor } from './monitor'
import type { Settings } from './settings'
import type { DbResponse, Status } from './types'

/** An earlier answer, which is shown while the call is out and stands in for a failure. */
export interface Fallback {
  result: unknown
  cachedAt: number
  stamp: Stamp
}

/** What a caller waits for just now: `ready`, or a flight. */
export interface Wait {
  attempts(): number
  /** Ends the wait, and so the call, with an outcome that covers what was sent. */
  end(failure: Failure): void
  /** For a flight: makes no more sends. */
  stop?: () => void
}

export type Success = Partial<DbResponse> & { stamp?: Stamp }

export interface Caller {
  readonly id: number
  readonly call: Call
  readonly promise: Promise<DbResponse>
  readonly startedAt: number
  isSettled: boolean
  /** It joined the flight of an identical call. */
  isShared: boolean
  fallback?: Fallback
  wait?: Wait
  /** Set by a pipeline that must know of a failure, or add to it, before the caller does. */
  amend?: (failure: Failure) => Failure
  /** Something follows its states. */
  readonly isShown: boolean
  /** A token that is already cancelled ends the call at once. */
  watchCancellation(): void
  errorOf(failure: Failure): DbError
  emit(type: TraceEvent['type'], fields?: Partial<TraceEvent>): void
  /** Shows the state of a call that goes on, or ends it if an obstacle leaves something better to do. */
  progress(progress?: Progress): void
  succeed(success: Success): void
  fail(failure: Failure): void
  /** Ends the call from outside, whatever it is waiting for. */
  abort(failure: Failure): void
}

export interface CallerTools {
  host: Host
  settings: Settings
  monitor: Monitor
  /** Makes what follows a call's states in the loading indicator. */
  indicate(loading: NonNullable<Observer['loading']>): (update: Update) => void
  onSettled(caller: Caller, error?: DbError): void
}

export function createCaller(tools: CallerTools, call: Call): Caller {
  const { host, settings, monitor } = tools
  const { name, mode, payload } = call.request
  const { onState, onUpdate, cancelToken, leaving, loading } = call.observer
  const isWrite = mode !== 'read'
  const indicator = loading ? tools.indicate(loading) : undefined
  const isShown = !!(onState ?? onUpdate ?? indicator)
  const stops: (() => void)[] = []
  let shown = ''
  let resolve!: (response: DbResponse) => void
  let reject!: (error: DbError) => void
  const promise = new Promise<DbResponse>((onResolved, onRejected) => {
    resolve = onResolved
    reject = onRejected
  })

  const attempts = () => caller.wait?.attempts() ?? 0
  const elapsed = () => Math.max(0, host.now() - caller.startedAt)

  function watch(token: Observer['cancelToken']): void {
    try {
      if (token && !caller.isSettled) stops.push(token.onCancel(() => caller.abort(notApplied('CANCELLED'))))
    } catch (cause) {
      caller.fail({ ...notApplied('INVALID', 'cancelToken.onCancel threw'), cause })
    }
  }

  function show(status: Status, attempt: number, answer: Success = {}, error?: DbError): void {
    const message =
      status === 'error' ? error!.userMessage : status === 'success' ? '' : messageFor(status, settings.values.messages)
    const state = { status, result: answer.result, attempt, message, cachedAt: answer.cachedAt }
    const update = { state, error, stamp: answer.stamp }
    indicator?.(update)
    onUpdate?.(update)
    if (!leaving?.cancelled && error?.code !== 'CANCELLED') safely(onState, state)
  }

  function settle(answer: Success | undefined, error?: DbError): void {
    caller.isSettled = true
    // An app may pass a token of its own making.
    stops.forEach(quietly)
    if (answer) {
      const { result, requestID, cachedAt, replayed = false, duplicate, writeId } = answer
      const shared = caller.isShared
      resolve({
        result,
        requestID,
        attempts: attempts(),
        stale: !!error,
        cachedAt,
        error,
        shared,
        replayed,
        duplicate,
        writeId,
      })
    } else {
      // Leaving a page is no fault, so the rejection that it causes raises no alarm.
      if (leaving && error!.code === 'CANCELLED') promise.catch(ignore)
      reject(error!)
    }
    tools.onSettled(caller, error)
    monitor.countCall(name, elapsed(), error?.code)
    caller.emit(!error ? 'success' : answer ? 'fallback' : 'failure', { code: error?.code })
    if (isShown) show(!error ? 'success' : answer ? 'stale' : 'error', attempts(), answer, error)
  }

  const caller: Caller = {
    id: host.moment(),
    call,
    promise,
    startedAt: host.now(),
    isSettled: false,
    isShared: false,
    isShown,
    watchCancellation() {
      watch(cancelToken)
      if (!isWrite) watch(leaving)
    },
    errorOf(failure) {
      const { messages } = settings.values
      const subject = { name, isWrite, hasToken: mode === 'token', kilobytes: payload?.kilobytes, messages }
      return createError(failure, subject, attempts())
    },
    emit(type, fields) {
      if (monitor.isHeard())
        monitor.emit({ type, callId: caller.id, name, attempt: attempts(), elapsed: elapsed(), ...fields })
    },
    progress(progress) {
      if (progress?.obstacle && caller.fallback) return caller.abort(progress.obstacle)
      if (!isShown || caller.isSettled) return
      const status = host.network.isOffline ? 'offline' : progress?.isRetrying ? 'retrying' : 'loading'
      // A quick hedge changes nothing that the user sees.
      const attempt = status === 'loading' ? 1 : attempts()
      const view = `${status} ${attempt} ${caller.fallback?.cachedAt}`
      if (view === shown) return
      shown = view
      show(status, attempt, caller.fallback)
    },
    succeed(success) {
      if (!caller.isSettled) settle(success)
    },
    fail(cause) {
      if (caller.isSettled) return
      const failure = caller.amend?.(cause) ?? cause
      if (!caller.isSettled) settle(mustBeShown(failure) ? undefined : caller.fallback, caller.errorOf(failure))
    },
    abort(failure) {
      caller.wait?.end(failure)
      // A flight that has not told a write's caller by now is about to, and only it knows the outcome.
      if (!isWrite || !caller.wait?.stop) caller.fail(failure)
    },
  }

  return caller
}
