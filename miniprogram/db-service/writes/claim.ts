/** One call's hold on its write, from before its first send until its caller has been told. */
import type { Failure } from '../errors/failure'
import type { Host } from '../host/host'
import { MAX_NAMED_CALLS, WIRE_VERSION, type Ticket } from '../protocol/wire'
import type { FinalReply } from '../transport/send'
import type { Book, Reader } from './book'
import { endingIn, endingOf, isDeclined, NEVER_RAN, replayOf, type Ending } from './ending'
import { takeWrite, type Wish } from './intent'
import { callIdOf, callIdsOf, isOpen, type WriteRecord } from './record'

/** What a caller is told. */
export interface Told extends Ending {
  replayed: boolean
  duplicate: boolean
}

/** Who hears how a call has ended: a caller, one whose page is gone, or nobody. */
export type Audience = 'present' | 'parted' | 'none'

export interface Claim {
  write: WriteRecord
  /** Earlier calls may have run under the token. */
  isInherited: boolean
  /** The answer that already stands for the token, so that nothing need be sent. */
  known?: FinalReply
  ticket(attempt: number): Ticket
  /** If the reply is an earlier call's refusal, takes a new token for this call and returns true. */
  renewAfter(reply: FinalReply): boolean
  /** Takes the final reply. */
  answer(reply: FinalReply, audience: Audience): void
  tell(reply: FinalReply, reader: Reader): Told
  /** The last caller has gone without an answer. */
  abandon(failure: Failure, audience: Audience): void
  /** Every send has come back, and none ran. */
  noteNeverRan(): void
}

const REOPENED = { status: 'unknown', result: undefined, error: undefined, reply: undefined } as const

/** The app cannot read this answer, so it is no final one, and its token must guard the next tap. */
const isUnread = ({ status, error }: WriteRecord) => status === 'applied' && error?.code === 'CONFIG'

export function openClaim(host: Host, book: Book, wish: Wish, reader: Reader): Claim {
  const { ledger } = book
  const { write, answered, isInherited, isPlainRetry, comeBack } = ledger.change(() => {
    const taken = takeWrite(host, book, wish, reader)
    return { ...taken, comeBack: ledger.noteOut(taken.write) }
  })
  const { calls, token } = write
  const call = callIdOf(write)
  /** The unanswered writes under the token as they are now, ending with this one. Its refusal bars all their calls. */
  const unanswered = [...book.siblingsOf(write).filter(isOpen), write].map((one) => ({ write: one, calls: one.calls }))
  const earlier = ([] as string[]).concat(...unanswered.map((one) => callIdsOf(one.write))).filter((id) => id !== call)
  let isWaitedFor = true

  /** The receipt is an earlier call's, and this call is no plain retry of it. */
  function isForeign(reply: FinalReply): boolean {
    const replay = replayOf(reply)
    return !!replay && replay.call !== call && !(replay.sameData && (isPlainRetry || write.token !== token))
  }

  /** Enters how the call has ended. `enter` returns the writes that its audience learns of, which leave the list. */
  function finish(audience: Audience, enter: () => (WriteRecord | undefined | void)[]): void {
    isWaitedFor = false
    ledger.change(() => {
      comeBack()
      for (const told of enter()) {
        // Another client may have made a call for it meanwhile.
        if (!told || audience === 'none' || isOpen(told) || ledger.isOut(told) || isUnread(told)) continue
        book.close(told, audience === 'parted' && !!wish.lock)
      }
    })
  }

  function endUnsent(failure: Failure): WriteRecord | void {
    if (!isOpen(write) || write.calls !== calls) return
    book.end(write, endingIn(failure), reader)
    return write
  }

  return {
    write,
    isInherited,
    known:
      answered &&
      ({ ...answered.reply, replay: { call: callIdOf(answered, 0), sameData: answered === write } } as FinalReply),
    ticket: (attempt) => ({
      v: WIRE_VERSION,
      token: write.token,
      call,
      resend: (isInherited && !wish.key) || attempt > 1,
      earlier: earlier.slice(-MAX_NAMED_CALLS),
      owner: write.owner,
    }),
    renewAfter(reply) {
      if (wish.key || !isWaitedFor || !isForeign(reply) || !isDeclined(endingOf(reply, reader))) return false
      ledger.change(() => {
        const refused = book.absorb(write, calls, reply, reader)
        if (refused && isOpen(refused)) book.end(refused, endingOf(reply, reader), reader)
        book.inherited.remove(write.inheritedKey)
        ledger.update(write, { ...REOPENED, token: host.uniqueId() })
      })
      return true
    },
    answer: (reply, audience) =>
      finish(audience, () => {
        const holder = book.absorb(write, calls, reply, reader)
        if (reply.status === 'failed' && reply.outcome === 'not-applied' && earlier.length <= MAX_NAMED_CALLS)
          for (const barred of unanswered) book.endUnreceipted(barred.write, barred.calls, reader)
        return [write, holder]
      }),
    tell(reply, own) {
      const ending = endingOf(reply, own)
      const { outcome, result, failure } = ending
      const replay = replayOf(reply)
      // A fault in the set-up, or a run that may not have finished, must be told as it is.
      const isConflict = isForeign(reply) && (!failure || (outcome === 'applied' && failure.code !== 'CONFIG'))
      return {
        ...(isConflict ? endingIn({ code: 'CONFLICT', outcome, result }) : ending),
        replayed: !!replay,
        duplicate: !!replay && replay.call !== call,
      }
    },
    abandon: (failure, audience) =>
      finish(audience, () => (failure.outcome === 'not-applied' ? [endUnsent(failure)] : [])),
    noteNeverRan: () => finish('none', () => [endUnsent(NEVER_RAN)]),
  }
}
