/** What all writes do alike, and the path after `ready` of one that has no token. */
import type { Repeat } from '../attempts/types'
import type { CacheStore } from '../cache/store'
import type { Outcome } from '../errors/failure'
import type { Host } from '../host/host'
import { judge } from '../transport/envelopes'
import { copyOf } from '../values/copy'
import type { Act } from '../writes/activity'
import type { Book } from '../writes/book'
import type { WriteRecord } from '../writes/record'
import type { Caller } from './caller'
import { createDispatcher } from './dispatch'
import type { Flight } from './flight'
import type { Launcher, Pipeline } from './pipeline'
import type { Scope } from './scope'

/** Lets live pages show a write from the tick in which it is made. */
export function announce(host: Host, book: Book, { call: { request } }: Caller, { home, account }: Scope): Act {
  const { name, payload, invalidates } = request
  const act: Act = {
    id: host.uniqueId(),
    home,
    account,
    name,
    data: payload?.data,
    size: payload?.identity.length,
    invalidates,
    status: 'sending',
  }
  // Those of earlier launches come first.
  book.ledger.all()
  book.activity.put(act)
  return act
}

/** After this write, the same call as an earlier one may be a new wish: it may have undone that one. */
export function noteWrite(book: Book, { call: { request, policy } }: Caller, scope: Scope, own?: WriteRecord): void {
  // Logins, and uploads that lead up to a submission, undo nothing.
  if (!policy.needsReady || (request.isTask && request.mode === 'repeatable')) return
  book.ledger.noteWrite(scope, own)
  book.inherited.noteWrite()
}

export function createWrites({ host, settings, sharing, launch }: Launcher, cache: CacheStore, book: Book): Pipeline {
  const { activity } = book

  function startFlight(caller: Caller, scope: Scope, act: Act) {
    const { request, policy } = caller.call
    const { send, cancelAll } = createDispatcher(host, scope)
    const repeat: Repeat = request.mode === 'repeatable' ? 'retry' : request.isTask ? 'never' : 'if-unrun'
    const expire = () => cache.expire(request.invalidates)

    function end(status: Outcome, isRefused?: boolean): void {
      expire()
      activity.end({ ...act, status, isRefused })
    }

    noteWrite(book, caller, scope)
    // At the start too, since the app may be killed before the end.
    expire()
    return launch(
      caller,
      scope,
      { shared: undefined },
      {
        repeat: () => repeat,
        send,
        onReport: expire,
        onAnswer({ result }) {
          const { failure, looksRefused } = judge(policy, policy.unwrap ? copyOf(result) : result)
          const isRefused = !!failure || looksRefused
          end(isRefused ? 'unknown' : 'applied', isRefused)
        },
        onAbandon(failure) {
          cancelAll()
          end(failure.outcome, failure.code === 'BUSINESS')
        },
        onEnd(neverRan) {
          cancelAll()
          if (neverRan) end('not-applied')
        },
      },
    )
  }

  return (caller) => {
    const act = announce(host, book, caller, settings.scope())
    caller.amend = (failure) => (activity.drop(act.id), failure)

    return (scope, timeLeft, notReady) => {
      const { join, busy = notReady } = notReady ? {} : sharing.find(caller.call.request, scope)
      if (busy) return caller.fail(busy)
      caller.amend = undefined
      if (join) activity.drop(act.id)
      // `ready` has opened the environment.
      else if (act.home !== scope.home) activity.put(Object.assign(act, { home: scope.home }))
      const { flight } = join ?? startFlight(caller, scope, act)
      ;(flight as Flight).board(caller, timeLeft, ({ result: raw, requestID }) => {
        if (caller.isSettled) return
        const { result, failure } = judge(caller.call.policy, raw)
        if (failure) caller.fail(failure)
        else caller.succeed({ result, requestID })
      })
    }
  }
}
