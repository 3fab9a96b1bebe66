/** Which listed write a call repeats, and so which token it goes under. */
import type { Host } from '../host/host'
import type { KeyOwner } from '../protocol/wire'
import { isText } from '../values/guards'
import { hash } from '../values/text'
import type { Book, Reader } from './book'
import { recordOf, type Draft } from './draft'
import { endingOf, isDeclined } from './ending'
import { guards, type WriteRecord } from './record'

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

export interface Taken {
  write: WriteRecord
  /** The write whose stored reply already answers for the token. */
  answered?: WriteRecord
  /** An earlier call's answer to the same data is what this caller wants. */
  isPlainRetry: boolean
  /** Earlier calls may have run under the token. Nothing on a phone proves an app's own key unused. */
  isInherited: boolean
}

function inheritedTokenOf({ inherited }: Book, { lanes, lock, payload, intent, key }: Wish) {
  if (!intent || key) return undefined
  return lanes.map((lane) => inherited.find(lane, lock ? `#${lock}` : payload.identity)).find(Boolean)
}

function keyOwnerOf(host: Host, account: string): KeyOwner {
  let phone = host.storage.read(PHONE_KEY)
  if (!isText(phone)) host.storage.write(PHONE_KEY, (phone = host.uniqueId()))
  return { account: account && hash(account), phone: phone as string }
}

/** The writes that a call might have repeated, had `ready` given it their account or their environment. */
function alikeAnywhere({ ledger }: Book, { intent, name, lock, account }: Wish, digest: string): WriteRecord[] {
  const isAlike = (write: WriteRecord) =>
    write.name === name && write.lock === lock && (lock || write.digest === digest)
  const isReachable = (write: WriteRecord) => write.intent && (!account || write.account === account)
  return intent ? [...ledger.all().values()].filter((write) => isReachable(write) && isAlike(write)) : []
}

/** For a call that ends before it has taken a write: whether its intent may have run, and the write that it repeats. */
export function earlierCalls(
  book: Book,
  wish: Wish,
  isBeforeReady: boolean,
): { mayHaveRun: boolean; writeId?: string } {
  const digest = hash(wish.payload.identity)
  const own = book.ledger.forIntent(wish.intent, wish.account)
  const isGuarding = (write: WriteRecord) => guards(write) && !write.isParted
  const isListed = (isBeforeReady ? alikeAnywhere(book, wish, digest) : own).some(isGuarding)
  const isInherited = isBeforeReady && !wish.account ? book.inherited.hasAny() : inheritedTokenOf(book, wish)
  const same = own.find((write) => isGuarding(write) && write.digest === digest && !write.dismissedAt)
  return { mayHaveRun: !!(wish.key || isListed || isInherited), writeId: same?.id }
}

/** Finds or makes the write for a call, and removes those that the call replaces. It belongs inside `ledger.change`. */
export function takeWrite(host: Host, book: Book, wish: Wish, reader: Reader): Taken {
  const { ledger } = book
  const { intent, account, key } = wish
  const fresh = recordOf(host, wish, { intent })
  const isSame = (write: WriteRecord) => write.digest === fresh.digest
  const isRecent = ({ isLatest, createdAt }: Pick<WriteRecord, 'isLatest' | 'createdAt'>) =>
    !!isLatest && Math.abs(host.now() - createdAt) <= RETRY_WINDOW
  const wasDeclined = ({ reply }: WriteRecord) => !key && reply && isDeclined(endingOf(reply, reader))

  /** The writes whose token this call must go under, latest first. */
  const guarding: WriteRecord[] = []
  for (const write of ledger.forIntent(intent, account)) {
    const isRetried = isSame(write) && isRecent(write)
    if (guards(write) && (isRetried || !(write.isParted || wasDeclined(write)))) guarding.unshift(write)
    else if (write.isParted || isSame(write)) ledger.remove(write)
  }
  const answeredFor = ({ token }: WriteRecord) => guarding.find((write) => write.reply && write.token === token)

  const same = guarding.find(isSame)
  if (same) {
    const { data, invalidates } = fresh
    ledger.update(same, { calls: same.calls + 1, data, invalidates, dismissedAt: undefined })
    // A write that could only be given up on is open again once it is sent again.
    if (same.status === 'unknown' && !same.reply) ledger.update(same, { error: undefined, isParted: false })
    return { write: same, answered: answeredFor(same), isPlainRetry: !!key || isRecent(same), isInherited: true }
  }

  const [earlier] = guarding
  const inherited = earlier ? undefined : inheritedTokenOf(book, wish)
  const inheritedKey = earlier?.inheritedKey ?? inherited?.key
  const write: WriteRecord = {
    ...fresh,
    token: key ?? (earlier ?? inherited ?? fresh).token,
    owner: earlier?.owner ?? (key ? keyOwnerOf(host, account) : undefined),
    inheritedKey,
    isLatest: inherited ? isRecent(inherited) : !inheritedKey,
  }
  const isStored = ledger.add(write)
  return {
    write,
    answered: answeredFor(write),
    isPlainRetry: !!key || (!earlier && isRecent(write)),
    // Storage that cannot hold this token may have lost an earlier one.
    isInherited: !!(key || earlier || inherited) || !isStored,
  }
}
