/** What the queue does with the write at the head of a line. */
import type { DbError } from '../errors/db-error'
import { isTransient, notApplied, withOutcome, type Failure } from '../errors/failure'
import type { Host } from '../host/host'
import { afterQueueFailure, MAX_STRIKES } from '../policy/queue'
import { QUESTION_VERSION, WIRE_VERSION } from '../protocol/wire'
import { ignore } from '../values/callbacks'
import type { Book } from './book'
import type { Courier } from './courier'
import { endingIn, endingOf } from './ending'
import { callIdOf, type Queued } from './record'

/**
 * - `through`: the cloud has answered, so earlier setbacks no longer count.
 * - `skipped`: the line goes on, with no such news.
 * - `waiting`: it backs off.
 * - `paused`: it rests until something changes.
 */
export type Next = 'through' | 'skipped' | 'waiting' | 'paused'

export const isExpired = (host: Host, write: Queued): boolean =>
  write.status === 'queued' && host.now() >= write.queue.expiresAt

/** Takes a write out of the queue. One that may have run keeps its place until it has been settled once. */
export function expel(book: Book, courier: Courier, write: Queued, cause?: Failure): void {
  const failure = cause ? withOutcome(cause, 'not-applied') : notApplied('TIMEOUT', 'it expired in the queue')
  book.ledger.change(() => {
    if (write.queue.wasSent) book.ledger.update(write, { status: 'unknown' })
    else book.end(write, endingIn(failure), courier.reader())
  })
}

/** Asks about a call that is never made. A reply shows that the phone is wrong about being offline. */
export function probe(book: Book, courier: Courier, write: Queued): Promise<Next> {
  const asking = courier.run({
    kind: 'question',
    write,
    start: () => ({ v: QUESTION_VERSION, token: write.token, calls: [callIdOf(write, 0)] }),
    onReply(reply) {
      if (reply.status === 'unwrapped') book.ledger.change(() => book.absorb(write, 1, reply, courier.reader()))
    },
  })
  return asking.then(
    () => 'through',
    () => 'waiting',
  )
}

/** Sends it once. `isDue` is asked after `ready`, which can take long, and can sign the first account in. */
export async function deliver(book: Book, courier: Courier, write: Queued, isDue: () => boolean): Promise<Next> {
  const { ledger } = book
  const { queue, token } = write
  const { wasSent } = queue
  let hasLeft = false
  let comeBack = ignore

  function afterFailure(failure: DbError): Next {
    comeBack()
    if (write.status !== 'queued') return 'through'
    if (!hasLeft && !isDue()) return 'skipped'
    if (!hasLeft) return isTransient(failure) || failure.code === 'CANCELLED' ? 'waiting' : 'paused'
    const then = afterQueueFailure(failure)
    queue.wasSent = wasSent || failure.outcome !== 'not-applied'
    if (then === 'strike') queue.strikes++
    ledger.update(write)
    if (then !== 'give-up' && queue.strikes < MAX_STRIKES) return then === 'pause' ? 'paused' : 'waiting'
    expel(book, courier, write, failure)
    return 'through'
  }

  try {
    await courier.run({
      kind: 'queued',
      write,
      start() {
        // After a kill, only storage can say that the write may have run. If it cannot be told, nothing is sent.
        hasLeft = isDue() && (wasSent || ledger.store({ ...write, queue: { ...queue, wasSent: true } }))
        if (!hasLeft) return undefined
        queue.wasSent = true
        comeBack = ledger.change(() => ledger.noteOut(write))
        return { v: WIRE_VERSION, token, call: callIdOf(write), resend: wasSent, earlier: [] }
      },
      onReply(reply) {
        const wasQueued = write.status === 'queued'
        ledger.change(() => {
          comeBack()
          book.absorb(write, 1, reply, courier.reader())
        })
        // Watchers have now seen it as applied.
        if (wasQueued && write.status === 'applied' && !write.error) ledger.change(() => ledger.remove(write))
        return endingOf(reply, courier.reader()).failure
      },
    })
    return 'through'
  } catch (error) {
    return ledger.change(() => afterFailure(error as DbError))
  }
}
