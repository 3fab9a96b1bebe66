/** Enters in the ledger what has become of writes. */
import type { CacheStore } from '../cache/store'
import { userMessageOf } from '../errors/db-error'
import { notApplied, unknown } from '../errors/failure'
import { messageFor, type Messages } from '../errors/messages'
import type { Host } from '../host/host'
import type { Opener } from '../transport/envelopes'
import type { FinalReply } from '../transport/send'
import { quietly } from '../values/callbacks'
import { jsonCopy } from '../values/copy'
import { createActivity, type Activity } from './activity'
import { createArchive } from './archive'
import { endingIn, endingOf, NEVER_RAN, replayOf, type Ending } from './ending'
import { createInheritedTokens, type InheritedTokens } from './inherited-tokens'
import { createLedger, type Ledger } from './ledger'
import { isOpen, PROVABLE_FOR, type WriteRecord } from './record'
import { createUnwrappedRoutes, type UnwrappedRoutes } from './unwrapped-routes'

/** Phones correct their clocks by about this much unasked. */
const CLOCK_SLACK = 60_000

/** How one client reads answers and words failures. */
export interface Reader extends Opener {
  messages?: Partial<Messages>
}

/** All that is known of writes, for all clients. Its changes belong inside `ledger.change`. */
export interface Book {
  ledger: Ledger
  activity: Activity
  inherited: InheritedTokens
  unwrapped: UnwrappedRoutes
  /** The other writes under a write's token. */
  siblingsOf(write: WriteRecord): WriteRecord[]
  /** Whether it is out, or queued and already sent, so that it can be neither settled nor dismissed. */
  isUnderWay(write: WriteRecord): boolean
  end(write: WriteRecord, ending: Ending, reader: Reader, reply?: FinalReply): void
  /** No receipt holds its first `calls` calls, and none now can. That ends it, unless it has had another call since. */
  endUnreceipted(write: WriteRecord, calls: number, reader: Reader): void
  /**
   * Takes the reply to sends that were made when the write had `calls` calls. Returns the write whose data the receipt
   * holds, if it is listed.
   */
  absorb(write: WriteRecord, calls: number, reply: FinalReply, reader: Reader): WriteRecord | undefined
  /** Ends the guard of a write that its caller has been told of. It leaves the list, unless it `isParted`. */
  close(write: WriteRecord, isParted?: boolean): void
  /** Returns whether it could be dismissed. */
  dismiss(write: WriteRecord): boolean
}

export function createBook(host: Host, cache: CacheStore): Book {
  const activity = createActivity(host)
  const ledger = createLedger(host, createArchive(host, cache.spill), activity)
  const inherited = createInheritedTokens(host.storage)
  const unwrapped = createUnwrappedRoutes(host.storage)

  const siblingsOf = (write: WriteRecord) =>
    ledger.forIntent(write.intent, write.account).filter((other) => other !== write && other.token === write.token)
  const isUnderWay = (write: WriteRecord) =>
    ledger.isOut(write) || (write.status === 'queued' && !!write.queue?.wasSent)
  const isUndecided = (write: WriteRecord, calls: number) =>
    write.calls === calls && (write.status === 'queued' || isOpen(write))

  function end(write: WriteRecord, ending: Ending, { messages }: Reader, reply?: FinalReply): void {
    const { outcome } = ending
    const result = ending.result === undefined ? undefined : quietly(() => jsonCopy(ending.result))
    // An answer that looks like a refusal has no failure, since a caller would get it as it is.
    const failure = ending.failure ?? (outcome === 'unknown' ? unknown('BUSINESS') : undefined)
    const error = failure && {
      code: failure.code,
      outcome,
      userMessage:
        failure === NEVER_RAN
          ? messageFor('unsent', messages)
          : userMessageOf(failure, { isWrite: true, hasToken: true, messages }),
      businessCode: failure.businessCode,
    }
    if (outcome !== 'not-applied') cache.expire(write.invalidates)
    ledger.update(write, { status: outcome, result, error, reply, queue: undefined })
    if (write.dismissedAt && outcome === 'not-applied') ledger.remove(write)
  }

  function endUnreceipted(write: WriteRecord, calls: number, reader: Reader, failure = NEVER_RAN): void {
    const age = host.now() - write.createdAt
    const isProved = age <= PROVABLE_FOR && age >= -CLOCK_SLACK
    if (isUndecided(write, calls))
      end(write, endingIn(isProved ? failure : unknown('TIMEOUT', 'its receipt may have been swept')), reader)
  }

  function absorb(write: WriteRecord, calls: number, reply: FinalReply, reader: Reader): WriteRecord | undefined {
    unwrapped.note(write, reply.status === 'unwrapped')
    const ending = endingOf(reply, reader)
    const replay = replayOf(reply)
    const family = [write, ...siblingsOf(write)]
    const holder =
      family.find(({ id }) => replay?.call.startsWith(`${id}.`)) ?? (!replay || replay.sameData ? write : undefined)
    // Under an app's key, a "no" that is returned ends only its own call, like one that is thrown.
    const isReturnedNo = write.owner && reply.status === 'done' && ending.outcome === 'unknown'

    // These leave the token free for other calls, which may be out by now.
    if (ending.outcome === 'not-applied' || reply.status === 'unwrapped' || isReturnedNo) {
      if (holder !== write || reply.status === 'barred') endUnreceipted(write, calls, reader)
      else if (isUndecided(write, calls)) end(write, ending, reader)
      return holder
    }
    // A token has one receipt, so no other data can run under it. One from elsewhere may yet be a sibling's.
    for (const other of holder ? family : [write]) {
      const isLater = ending.outcome === 'applied' && other.order > (holder?.order ?? 0)
      if (other === holder) end(other, ending, reader, reply)
      else endUnreceipted(other, other.calls, reader, isLater ? notApplied('CONFLICT') : NEVER_RAN)
    }
    return holder
  }

  function close(write: WriteRecord, isParted?: boolean): void {
    if (isParted) ledger.update(write, { isParted })
    else ledger.remove(write)
    inherited.remove(write.inheritedKey)
  }

  function dismiss(write: WriteRecord): boolean {
    if (isUnderWay(write)) return false
    ledger.change(() => {
      if (write.status === 'queued') ledger.update(write, { status: 'not-applied', queue: undefined })
      if (write.status === 'applied') close(write)
      else if (write.status === 'unknown' && (write.intent || write.queue))
        ledger.update(write, { dismissedAt: host.now(), data: undefined, result: undefined })
      else ledger.remove(write)
    })
    return true
  }

  return { ledger, activity, inherited, unwrapped, siblingsOf, isUnderWay, end, endUnreceipted, absorb, close, dismiss }
}
