/** A token write's path after `ready`: its lock, its claim on the pending list, and its flight. */
import type { CacheStore } from '../cache/store'
import { notApplied, unknown, withOutcome, type Failure } from '../errors/failure'
import { callServerHalf, type Answer, type FinalReply } from '../transport/send'
import { hash } from '../values/text'
import type { Book, Reader } from '../writes/book'
import { openClaim, type Audience, type Claim } from '../writes/claim'
import { earlierCalls, type Wish } from '../writes/intent'
import { guards, isOpen, type WriteRecord } from '../writes/record'
import type { Request } from './call'
import type { Caller } from './caller'
import type { Launcher, Pipeline } from './pipeline'
import { laneOf, type Scope } from './scope'
import type { Listing } from './sharing'
import { announce, noteWrite } from './write'

function wishOf(id: string, { name, payload, lock, key, invalidates }: Request, scope: Scope): Wish {
  const { home, account, env } = scope
  const what = key ? `key ${key}` : lock ? `lock ${lock}` : lock !== false && `data ${payload!.identity}`
  const intent = what ? hash(`${scope.place}/${name}/${what}`) : undefined
  const lanes = [laneOf(env, account, name), laneOf(env, '', name)]
  return { id, home, account, env, name, payload: payload!, lock: lock || undefined, invalidates, key, intent, lanes }
}

function audienceOf(callers: Caller[]): Audience {
  if (!callers.length) return 'none'
  return callers.every(({ call }) => call.observer.leaving?.cancelled) ? 'parted' : 'present'
}

/** Whether the holder of a lock drew this intent's token, so that only its own data has gone out under it. */
const hasDrawnToken = ({ request: held, shared }: Listing, request: Request) =>
  held.mode === 'token' && held.name === request.name && !request.key && !(shared as Claim).isInherited

export function createTokenWrites(
  { host, settings, sharing, launch }: Launcher,
  cache: CacheStore,
  book: Book,
): Pipeline {
  const { ledger, activity } = book
  const readerOf = ({ call: { policy } }: Caller): Reader => ({ ...policy, messages: settings.values.messages })
  const idIfListed = ({ id, dismissedAt }: WriteRecord) => (ledger.loaded().has(id) && !dismissedAt ? id : undefined)

  /** A call that is turned away before its claim must still answer for the earlier calls of its intent. */
  function coverEarlier({ call }: Caller, id: string, failure: Failure): Failure {
    const wish = wishOf(id, call.request, settings.scope(call.request.env))
    const isBeforeReady = !!settings.values.ready && call.policy.needsReady && failure.code !== 'BUSY'
    const { mayHaveRun, writeId } = earlierCalls(book, wish, isBeforeReady)
    return mayHaveRun ? { ...withOutcome(failure, 'unknown'), writeId } : failure
  }

  function tell(caller: Caller, claim: Claim, { result: reply, requestID }: Answer<FinalReply>): void {
    if (caller.isSettled) return
    const { result, failure, replayed, duplicate } = claim.tell(reply, readerOf(caller))
    if (failure) caller.fail(failure)
    else caller.succeed({ result, requestID, replayed, duplicate, writeId: idIfListed(claim.write) })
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
        onAnswer: ({ result }, waiting) => claim.answer(result, audienceOf(waiting)),
        onAbandon(failure) {
          expire()
          claim.abandon(failure, audienceOf([caller]))
        },
        onEnd: (neverRan) => neverRan && claim.noteNeverRan(),
      },
    )
    return launched
  }

  /** From here on the call is its write's, under whose id live pages show it. */
  function attach(caller: Caller, id: string, { write }: Claim): void {
    if (write.id !== id) activity.drop(id)
    caller.amend = (failure) => {
      const writeId = write.intent && guards(write) && idIfListed(write)
      return writeId ? { ...failure, writeId } : failure
    }
  }

  return (caller) => {
    const { request } = caller.call
    const { id } = announce(host, book, caller, settings.scope())
    let mustCoverEarlier = true
    caller.amend = (failure) => {
      activity.drop(id)
      return mustCoverEarlier ? coverEarlier(caller, id, failure) : failure
    }

    return (scope, timeLeft, notReady) => {
      if (notReady) return caller.fail(notReady)
      const { join, busy, holder } = sharing.find<Claim>(request, scope)
      if (holder && hasDrawnToken(holder, request)) mustCoverEarlier = false
      if (busy) return caller.fail(busy)

      const claim = join?.shared ?? openClaim(host, book, wishOf(id, request, scope), readerOf(caller))
      attach(caller, id, claim)
      const receive = (answer: Answer<FinalReply>) => tell(caller, claim, answer)
      // Watchers of the list and live pages have run by now, and may have cancelled the call.
      if (join) return caller.isSettled ? undefined : join.flight.board(caller, timeLeft, receive)
      noteWrite(book, caller, scope, claim.write)
      if (caller.isSettled) claim.abandon((claim.isInherited ? unknown : notApplied)('CANCELLED'), 'present')
      else if (claim.known) {
        claim.answer(claim.known, audienceOf([caller]))
        receive({ result: claim.known })
      } else startFlight(caller, scope, claim).flight.board(caller, timeLeft, receive)
    }
  }
}
