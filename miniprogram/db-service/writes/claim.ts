/** One call's hold on the token of its intent, from before its first send until its caller has been told. */
import type { Failure } from '../errors/failure'
import type { Host } from '../host/host'
import { MAX_NAMED_CALLS, WIRE_VERSION, type KeyOwner, type Ticket } from '../protocol/wire'
import type { FinalReply } from '../transport/send'
import { isText } from '../values/guards'
import { hash } from '../values/text'
import type { Book, Reader } from './book'
import { recordOf, type Draft } from './draft'
import { endingIn, endingOf, isDeclined, NEVER_RAN, type Ending } from './ending'
import { callIdOf, callIdsOf, isOpen, type WriteRecord } from './record'

/** Holds a random text that stands for this installation. */
const PHONE_KEY = 'dbs:phone1'
/** After this, the same call is more likely a second purchase than a retry. */
const RETRY_WINDOW = 10 * 60_000

export interface Wish extends Draft {
  /** What later calls must share with it to take over its token. With `lock: false` there is none. */
  readonly intent: string | undefined
  /** The app's `idempotencyKey`. */
  readonly key?: string
  /** Where 0.1.0 would have kept its token: for this account, and for none. */
  readonly lanes: readonly string[]
}

/** What a caller is told. */
export interface Told extends Ending {
  replayed: boolean
  duplicate: boolean
}

export interface Claim {
  write: WriteRecord
  /** Earlier calls may have run under the token. Nothing on a phone proves an app's own key unused. */
  isInherited: boolean
  /** The answer that already stands for the token, so that nothing need be sent. */
  known?: FinalReply
  ticket(attempt: number): Ticket
  /** If the reply is an earlier call's refusal, takes a new token for this call and returns true. */
  renewAfter(reply: FinalReply): boolean
  /** Takes the final reply. `isParted` is undefined when no caller is left to tell. */
  answer(reply: FinalReply, isParted: boolean | undefined): void
  tell(reply: FinalReply, reader: Reader): Told
  /** The last caller has gone without an answer. */
  abandon(failure: Failure, isParted: boolean): void
  /** Every send has come back, and none ran. */
  noteNeverRan(): void
}

/** Whether a listed write keeps its intent from being placed again. */
export const guards = (write: WriteRecord): boolean => write.status !== 'not-applied'

const inheritedTokenOf = ({ inherited }: Book, { lanes, lock, payload, intent, key }: Wish) =>
  intent && !key
    ? lanes.map((lane) => inherited.find(lane, lock ? `#${lock}` : payload.identity)).find(Boolean)
    : undefined

/** For a call that ends before its claim: the writes that it must still answer for, and whether there are any. */
export function earlierCalls(book: Book, wish: Wish): { mayHaveRun: boolean; same?: WriteRecord } {
  const earlier = book.ledger.forIntent(wish.intent, wish.account).filter((write) => guards(write) && !write.isParted)
  const digest = hash(wish.payload.identity)
  return {
    mayHaveRun: !!(wish.key || earlier.length || inheritedTokenOf(book, wish)),
    same: earlier.find((write) => write.digest === digest && !write.dismissedAt),
  }
}

function ownerOf(host: Host, account: string): KeyOwner {
  let phone = host.storage.read(PHONE_KEY)
  if (!isText(phone)) host.storage.write(PHONE_KEY, (phone = host.uniqueId()))
  return { account: account && hash(account), phone: phone as string }
}

/** Finds or makes the write for a wish, and stores it. */
function takeWrite(host: Host, book: Book, wish: Wish, reader: Reader) {
  const { ledger } = book
  const { intent, key, invalidates } = wish
  const fresh = recordOf(host, wish, { intent, isLatest: true })
  const isRecent = (write: Pick<WriteRecord, 'isLatest' | 'createdAt'>) =>
    !!write.isLatest && Math.abs(host.now() - write.createdAt) <= RETRY_WINDOW

  const guarding = ledger.forIntent(intent, wish.account).filter((write) => {
    const isSame = write.digest === fresh.digest
    const isSpent = !guards(write) || (!key && !!write.reply && isDeclined(endingOf(write.reply, reader)))
    const isRetried = isSame && isRecent(write) && !(isSpent && !write.reply)
    // This call replaces what it repeats and is not answered by, and whatever a page that is gone was told.
    if (!isRetried && (write.isParted || (isSame && isSpent))) ledger.remove(write)
    else return isRetried || !isSpent
  })
  const same = guarding.find((write) => write.digest === fresh.digest)
  const earlier = same ?? guarding[guarding.length - 1]
  const inherited = earlier ? undefined : inheritedTokenOf(book, wish)
  const isPlainRetry = !!key || (same ? isRecent(same) : !earlier && (!inherited || isRecent(inherited)))

  const write: WriteRecord = same ?? {
    ...fresh,
    token: key ?? earlier?.token ?? inherited?.token ?? fresh.token,
    owner: earlier?.owner ?? (key ? ownerOf(host, wish.account) : undefined),
    inheritedKey: earlier?.inheritedKey ?? inherited?.key,
    isLatest: isPlainRetry,
  }
  let isStored = true
  if (same) ledger.update(same, { calls: same.calls + 1, data: fresh.data, invalidates, dismissedAt: undefined })
  else isStored = ledger.add(write)
  // A write that could only be given up on is open again once it is sent again.
  if (same?.status === 'unknown' && !same.reply) ledger.update(same, { error: undefined, isParted: false })

  const holder = guarding.find((other) => other.reply && other.token === write.token)
  // Storage that cannot hold this token may have lost an earlier one.
  return { write, holder, isPlainRetry, isInherited: !!(key || earlier || inherited) || !isStored }
}

export function openClaim(host: Host, book: Book, wish: Wish, reader: Reader): Claim {
  const { ledger } = book
  const taken = ledger.change(() => {
    const found = takeWrite(host, book, wish, reader)
    ledger.noteOut(found.write, 1)
    return found
  })
  const { write, holder, isInherited } = taken
  const { calls } = write
  const call = callIdOf(write)
  /** A refusal of this call is final for the unanswered calls before it too. */
  const rivals = new Map(book.rivalsOf(write).map((rival) => [rival, rival.calls]))
  const earlier = ([] as string[]).concat(...[...rivals.keys(), write].map(callIdsOf)).filter((id) => id !== call)
  let { isPlainRetry } = taken
  let isOut = true

  const replayOf = (reply: FinalReply) => ('replay' in reply ? reply.replay : undefined)
  /** The receipt is an earlier call's, and this call is no plain retry of it. */
  function isForeign(reply: FinalReply): boolean {
    const replay = replayOf(reply)
    return !!replay && replay.call !== call && !(replay.sameData && isPlainRetry)
  }

  function leave(): void {
    if (isOut) ledger.noteOut(write, -1)
    isOut = false
  }

  /** A caller has a final answer about these writes, so they leave the list, unless that caller's page is gone. */
  function release(writes: (WriteRecord | undefined)[], isParted: boolean): void {
    for (const told of writes) {
      if (told && isParted && wish.lock) ledger.update(told, { isParted })
      else if (told) book.close(told)
    }
  }

  function endRivals(): void {
    if (earlier.length > MAX_NAMED_CALLS) return
    rivals.forEach((callsThen, rival) => {
      if (isOpen(rival) && rival.calls === callsThen) book.end(rival, endingIn(NEVER_RAN), reader)
    })
  }

  return {
    write,
    isInherited,
    known:
      holder && ({ ...holder.reply, replay: { call: callIdOf(holder, 0), sameData: holder === write } } as FinalReply),
    ticket: (attempt) => ({
      v: WIRE_VERSION,
      token: write.token,
      call,
      resend: (isInherited && !wish.key) || attempt > 1,
      earlier: earlier.slice(-MAX_NAMED_CALLS),
      owner: write.owner,
    }),
    renewAfter(reply) {
      if (wish.key || !isOut || !isForeign(reply) || !isDeclined(endingOf(reply, reader))) return false
      ledger.change(() => {
        const refused = book.absorb(write, calls, reply, reader)
        if (refused && refused !== write && isOpen(refused)) book.end(refused, endingOf(reply, reader), reader)
        if (write.inheritedKey) book.inherited.remove(write.inheritedKey)
        const open = { status: 'unknown', result: undefined, error: undefined, reply: undefined } as const
        ledger.update(write, { ...open, token: host.uniqueId() })
      })
      isPlainRetry = true
      return true
    },
    answer(reply, isParted) {
      ledger.change(() => {
        leave()
        const receiptHolder = book.absorb(write, calls, reply, reader)
        if (reply.status === 'failed' && reply.outcome === 'not-applied') endRivals()
        // An answer that the app cannot read is no final one: its token must guard the next tap.
        const isUnread = receiptHolder?.status === 'applied' && receiptHolder.error?.code === 'CONFIG'
        if (isParted !== undefined)
          release(isUnread ? [write].filter((own) => own !== receiptHolder) : [write, receiptHolder], isParted)
      })
    },
    tell(reply, own) {
      const ending = endingOf(reply, own)
      const replay = replayOf(reply)
      const flags = { replayed: !!replay, duplicate: !!replay && replay.call !== call }
      const isConflict =
        isForeign(reply) &&
        (ending.failure ? ending.failure.code === 'TOO_LARGE' && ending.outcome === 'applied' : true)
      const { outcome, result } = ending
      return { ...(isConflict ? endingIn({ code: 'CONFLICT', outcome, result }) : ending), ...flags }
    },
    abandon(failure, isParted) {
      ledger.change(() => {
        leave()
        if (failure.outcome !== 'not-applied' || write.calls !== calls || !isOpen(write)) return
        book.end(write, endingIn(failure), reader)
        release([write], isParted)
      })
    },
    noteNeverRan() {
      if (write.calls === calls && isOpen(write)) ledger.change(() => book.end(write, endingIn(NEVER_RAN), reader))
    },
  }
}
