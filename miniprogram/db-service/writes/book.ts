/** Enters in the ledger what has become of writes. */
import type { CacheStore } from '../cache/store'
import { userMessageOf } from '../errors/db-error'
import { notApplied, unknown } from '../errors/failure'
import { messageFor, type Messages } from '../errors/messages'
import type { Host } from '../host/host'
import type { Opener } from '../transport/envelopes'
import type { FinalReply } from '../transport/send'
import { createActivity, type Activity } from './activity'
import { createArchive } from './archive'
import { endingIn, endingOf, NEVER_RAN, type Ending } from './ending'
import { createInheritedTokens, type InheritedTokens } from './inherited-tokens'
import { createLedger, type Ledger } from './ledger'
import { isOpen, type WriteRecord } from './record'
import { createUnwrappedRoutes, type UnwrappedRoutes } from './unwrapped-routes'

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
  /** The other open writes under a write's token. */
  rivalsOf(write: WriteRecord): WriteRecord[]
  end(write: WriteRecord, ending: Ending, reader: Reader, reply?: FinalReply): void
  /**
   * Takes the reply to sends that were made when the write had `calls` calls. Returns the write whose data the receipt
   * holds, if it is listed.
   */
  absorb(write: WriteRecord, calls: number, reply: FinalReply, reader: Reader): WriteRecord | undefined
  /** Takes a write off the list, and ends its token. */
  close(write: WriteRecord): void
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
  const rivalsOf = (write: WriteRecord) => siblingsOf(write).filter(isOpen)

  function end(write: WriteRecord, ending: Ending, { messages }: Reader, reply?: FinalReply): void {
    const { outcome, result } = ending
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

  function absorb(write: WriteRecord, calls: number, reply: FinalReply, reader: Reader): WriteRecord | undefined {
    unwrapped.note(write, reply.status === 'unwrapped')
    const ending = endingOf(reply, reader)
    const replay = 'replay' in reply ? reply.replay : undefined
    const holder =
      [write, ...siblingsOf(write)].find(({ id }) => replay?.call.startsWith(`${id}.`)) ??
      (!replay || replay.sameData ? write : undefined)
    const isUndecided = (other: WriteRecord) => other.status === 'queued' || isOpen(other)

    // These leave the token free for a later call, which may be out by now.
    if (ending.outcome === 'not-applied' || reply.status === 'unwrapped') {
      if (isUndecided(write) && write.calls === calls)
        end(write, holder === write ? ending : endingIn(NEVER_RAN), reader)
      return holder
    }
    // A token has one receipt, so no other data can run under it.
    const overtaken = ending.outcome === 'applied' ? notApplied('CONFLICT') : NEVER_RAN
    for (const other of [write, ...siblingsOf(write)]) {
      if (other === holder && (isUndecided(other) || other.status === 'not-applied')) end(other, ending, reader, reply)
      else if (isUndecided(other)) end(other, endingIn(overtaken), reader)
    }
    return holder
  }

  function close(write: WriteRecord): void {
    ledger.remove(write)
    if (write.inheritedKey) inherited.remove(write.inheritedKey)
  }

  function dismiss(write: WriteRecord): boolean {
    if (ledger.isOut(write) || (write.status === 'queued' && write.queue?.wasSent)) return false
    ledger.change(() => {
      if (write.status === 'applied') close(write)
      else if (write.status === 'unknown' && (write.intent || write.queue))
        ledger.update(write, { dismissedAt: host.now(), data: undefined, result: undefined })
      else {
        if (write.status === 'queued') write.status = 'not-applied'
        ledger.remove(write)
      }
    })
    return true
  }

  return { ledger, activity, inherited, unwrapped, rivalsOf, end, absorb, close, dismiss }
}
