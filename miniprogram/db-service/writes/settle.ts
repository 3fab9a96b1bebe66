/** Asks what became of a write, without running it. */
import { refuse } from '../errors/db-error'
import { QUESTION_VERSION } from '../protocol/wire'
import type { Book } from './book'
import type { Courier } from './courier'
import { endingIn, NEVER_RAN, UNWRAPPED } from './ending'
import { callIdsOf, isOpen, type WriteRecord } from './record'

/** Resolves once the write has ended. Rejects with a `DbError` about the question, and then the write is as it was. */
export async function settle(book: Book, courier: Courier, write: WriteRecord, isAwaited = false): Promise<void> {
  const { ledger } = book
  const { token, owner, calls } = write
  const question = { v: QUESTION_VERSION, token, calls: callIdsOf(write), owner } as const

  if (book.isUnderWay(write)) refuse('the write is being sent', 'BUSY')
  if (write.status === 'queued') ledger.change(() => book.end(write, endingIn(NEVER_RAN), courier.reader()))
  if (!isOpen(write)) return
  // The question would run it.
  if (book.unwrapped.has(write)) refuse(UNWRAPPED, 'CONFIG')

  await courier.run({
    kind: 'question',
    write,
    isAwaited,
    start: () => question,
    onReply(reply) {
      if (write.token === token) ledger.change(() => book.absorb(write, calls, reply, courier.reader()))
    },
  })
  if (isOpen(write)) refuse('the write was sent again while it was being asked about', 'BUSY')
}
