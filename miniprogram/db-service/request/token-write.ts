/** A token write's path after `ready`: its lock, its claim on the pending list, and its flight. */
import type { CacheStore } from '../cache/store'
import { withOutcome, type Failure } from '../errors/failure'
import { callServerHalf, type Answer, type FinalReply } from '../transport/send'
import { hash } from '../values/text'
import type { Book, Reader } from '../writes/book'
import { earlierCalls, guards, openClaim, type Claim, type Wish } from '../writes/claim'
import { isOpen, type WriteRecord } from '../writes/record'
import type { Request } from './call'
import type { Caller } from './caller'
import type { Launcher, Pipeline } from './pipeline'
import { laneOf, type Scope } from './scope'
import { announce, noteWrite } from './write'

function wishOf(id: string, { name, payload, lock, key, invalidates }: Request, scope: Scope): Wish {
  const { home, account, env } = scope
  const what = key ? `key ${key}` : lock ? `lock ${lock}` : lock !== false && `data ${payload!.identity}`
  const intent = what ? hash(`${scope.place}/${name}/${what}`) : undefined
  const lanes = [laneOf(env, account, name), laneOf(env, '', name)]
  return { id, home, account, env, name, payload: payload!, lock: lock || undefined, invalidates, key, intent, lanes }
}

const hasLeftPage = ({ call }: Caller) => !!call.observer.leaving?.cancelled

export function createTokenWrites(
  { host, settings, sharing, launch }: Launcher,
  cache: CacheStore,
  book: Book,
): Pipeline {
  const { ledger, activity } = book
  const readerOf = ({ call: { policy } }: Caller): Reader => ({ ...policy, messages: settings.values.messages })
  const isListed = (write: WriteRecord) => ledger.loaded().has(write.id) && !write.dismissedAt

  /** A call that is turned away before its claim must still answer for the earlier calls of its intent. */
  function coverEarlier(caller: Caller, wish: Wish, failure: Failure): Failure {
    const { mayHaveRun, same } = earlierCalls(book, wish)
    // `ready` might have signed it in as the owner of any pending write.
    const isAnyones = !wish.account && settings.values.ready && caller.call.policy.needsReady && failure.code !== 'BUSY'
    const mayBeOthers =
      isAnyones &&
      (book.inherited.hasAny() ||
        [...ledger.all().values()].some((write) => write.intent === wish.intent && guards(write)))
    return mayHaveRun || mayBeOthers ? { ...withOutcome(failure, 'unknown'), writeId: same?.id } : failure
  }

  function tell(caller: Caller, claim: Claim, { result: reply, requestID }: Answer<FinalReply>): void {
    if (caller.isSettled) return
    const { result, failure, replayed, duplicate } = claim.tell(reply, readerOf(caller))
    if (failure) caller.fail(failure)
    else
      caller.succeed({
        result,
        requestID,
        replayed,
        duplicate,
        writeId: isListed(claim.write) ? claim.write.id : undefined,
      })
  }

  function startFlight(caller: Caller, scope: Scope, claim: Claim) {
    const { name, payload, invalidates } = caller.call.request
    const { write } = claim
    const expire = () => cache.expire(invalidates)
    // At the start too, since the app may be killed before the end.
    expire()
    const launched = launch<FinalReply, Claim>(
      caller,
      scope,
      {
        shared: claim,
        isHolding: (): boolean => launched.flight.loop.isWaitedFor() || isOpen(write),
        // Once its callers have gone, the same call is a new one under the same token.
        isJoinable: (): boolean => launched.flight.loop.isWaitedFor(),
      },
      {
        mayHaveRun: claim.isInherited,
        repeat: () => (book.unwrapped.has(write) ? 'if-unrun' : 'hedge'),
        async send({ attempt }) {
          const ticket = claim.ticket(attempt)
          const report = await callServerHalf(host, scope, name, payload!.data, ticket)
          // A reply under a token that has since been replaced is about the earlier call.
          const isOutdated =
            report.type === 'answer' && (ticket.token !== write.token || claim.renewAfter(report.answer.result))
          return isOutdated ? { type: 'pending' } : report
        },
        onReport: expire,
        onAnswer: ({ result }, waiting) =>
          claim.answer(result, waiting.length ? waiting.every(hasLeftPage) : undefined),
        onAbandon(failure) {
          expire()
          claim.abandon(failure, hasLeftPage(caller))
        },
        onEnd: (neverRan) => neverRan && claim.noteNeverRan(),
      },
    )
    return launched
  }

  function noteWriteId(caller: Caller, { write }: Claim): void {
    caller.amend = (failure) => {
      const guard = write.intent && ledger.forIntent(write.intent, write.account).filter(guards).filter(isListed)
      const reused = guard && (guard.includes(write) ? write : failure.outcome === 'applied' && guard[0])
      return reused ? { ...failure, writeId: reused.id } : failure
    }
  }

  return (caller) => {
    const { request } = caller.call
    const { id } = announce(host, book, caller, settings.scope())
    caller.amend = (failure) => {
      activity.drop(id)
      return coverEarlier(caller, wishOf(id, request, settings.scope(request.env)), failure)
    }

    return (scope, timeLeft, notReady) => {
      if (notReady) return caller.fail(notReady)
      const { join, busy, holder } = sharing.find<Claim>(request, scope)
      // If the holder drew this intent's token, only the holder's data has gone out under it.
      if (
        holder &&
        !(holder.shared as Claim | undefined)?.isInherited &&
        holder.request.name === request.name &&
        holder.request.mode === 'token' &&
        !request.key
      )
        caller.amend = (failure) => (activity.drop(id), failure)
      if (busy) return caller.fail(busy)

      const claim = join?.shared ?? openClaim(host, book, wishOf(id, request, scope), readerOf(caller))
      if (claim.write.id !== id) activity.drop(id)
      noteWriteId(caller, claim)
      if (!join) noteWrite(book, caller, scope, claim.write)
      // A watcher of the list may have cancelled the call.
      if (caller.isSettled)
        return join
          ? undefined
          : claim.abandon({ code: 'CANCELLED', outcome: claim.isInherited ? 'unknown' : 'not-applied' }, false)
      if (!join && claim.known) {
        claim.answer(claim.known, hasLeftPage(caller))
        return tell(caller, claim, { result: claim.known })
      }
      const { flight } = join ?? startFlight(caller, scope, claim)
      flight.board(caller, timeLeft, (answer) => tell(caller, claim, answer))
    }
  }
}
