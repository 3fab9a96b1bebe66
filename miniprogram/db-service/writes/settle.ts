/** Asks what became of a write, without running it. */
import { createError } from '../errors/db-error'
import { unknown } from '../errors/failure'
import type { Host } from '../host/host'
import { QUESTION_VERSION } from '../protocol/wire'
import type { Book } from './book'
import type { Courier } from './courier'
import { endingIn, NEVER_RAN, UNWRAPPED } from './ending'
import { callIdsOf, isOpen, type WriteRecord } from './record'

/** Receipts are kept for seven days, so for an older write a missing one proves nothing. */
export const PROVABLE_FOR = 6 * 24 * 3600_000
/** Phones correct their clocks by about this much unasked. */
const CLOCK_SLACK = 60_000

/** Resolves once the write has ended. Rejects with a `DbError`, and then it is as it was. */
export async function settle(host: Host, book: Book, courier: Courier, write: WriteRecord, isAwaited = false) {
  const { ledger } = book
  const { name, token, owner, calls } = write
  const reject = (code: 'BUSY' | 'CONFIG', detail: string) =>
    createError(unknown(code, detail), { name, isWrite: true, messages: courier.reader().messages })
  const isUnderWay = () => ledger.isOut(write) || (write.status === 'queued' && write.queue?.wasSent)

  if (isUnderWay()) throw reject('BUSY', 'the write is being sent')
  if (write.status === 'queued') ledger.change(() => book.end(write, endingIn(NEVER_RAN), courier.reader()))
  if (!isOpen(write)) return
  // The question would run it.
  if (book.unwrapped.has(write)) throw reject('CONFIG', UNWRAPPED)

  await courier.run({
    kind: 'question',
    write,
    isAwaited,
    start: () => ({ v: QUESTION_VERSION, token, calls: callIdsOf({ ...write, calls }), owner }),
    onReply(reply) {
      const age = host.now() - write.createdAt
      const isUnprovable = reply.status === 'barred' && (age > PROVABLE_FOR || age < -CLOCK_SLACK)
      ledger.change(() => {
        if (write.token !== token) return
        if (!isUnprovable) book.absorb(write, calls, reply, courier.reader())
        else if (isOpen(write) && write.calls === calls)
          book.end(write, endingIn(unknown('TIMEOUT', 'its receipt may have been swept')), courier.reader())
      })
    },
  })
  if (isOpen(write)) throw reject('BUSY', 'the write was sent again while it was being asked about')
}
