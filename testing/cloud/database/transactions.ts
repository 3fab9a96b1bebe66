import { randomUUID } from 'node:crypto'
import type { SendOrder } from '../instance/messages'
import { clearInterval, setInterval } from '../real-time'
import { busy, noTransaction, tooManyOperations } from './errors'
import type { Session, Store } from './store'

const LIFETIME = 30_000
const MAX_OPERATIONS = 100
/** A clock cannot be waited on, so it is polled: a write that waits for a lock makes no request that would notice. */
const POLL_INTERVAL = 20

interface Transaction {
  session: Session
  expiresAt: number
  operations: number
  running?: Promise<unknown>
  lastOrder?: SendOrder
}

const overlapped = (a?: SendOrder, b?: SendOrder) =>
  a && b && (a.unanswered.includes(b.number) || b.unanswered.includes(a.number))

/** The platform's rules for transactions, the same on every store: 30 s, 100 operations, one at a time. */
export class Transactions {
  private readonly open = new Map<string, Transaction>()
  private readonly aborting = new Set<Promise<void>>()
  private poll?: NodeJS.Timeout

  constructor(
    private readonly store: Store,
    private readonly clock: { now(): number },
  ) {}

  start(): string {
    this.poll ??= setInterval(() => void this.expire(), POLL_INTERVAL).unref()
    const id = randomUUID()
    this.open.set(id, { session: this.store.begin(), expiresAt: this.clock.now() + LIFETIME, operations: 0 })
    return id
  }

  /** An operation that fails ends its transaction. */
  async run<T>(id: string, order: SendOrder | undefined, operation: (session: Session) => Promise<T>): Promise<T> {
    const transaction = this.enter(id, order)
    try {
      if (++transaction.operations > MAX_OPERATIONS) throw tooManyOperations(MAX_OPERATIONS)
      return await (transaction.running = operation(transaction.session))
    } catch (error) {
      await this.end(id)
      throw error
    } finally {
      transaction.running = undefined
    }
  }

  async commit(id: string, order?: SendOrder): Promise<void> {
    const { session } = this.enter(id, order)
    this.open.delete(id)
    await session.commit()
  }

  async abort(id: string): Promise<void> {
    if (!this.open.has(id)) throw noTransaction()
    await this.end(id)
  }

  /** Resolves when the locks of every expired transaction are free. */
  async expire(now?: number): Promise<void> {
    for (const [id, { expiresAt }] of this.open) if (expiresAt <= (now ??= this.clock.now())) void this.end(id)
    await Promise.all(this.aborting)
  }

  expireAll(): Promise<void> {
    return this.expire(Infinity)
  }

  close(): Promise<void> {
    clearInterval(this.poll)
    return this.expireAll()
  }

  private enter(id: string, order?: SendOrder): Transaction {
    const transaction = this.open.get(id)
    if (!transaction) throw noTransaction()
    if (transaction.running || overlapped(order, transaction.lastOrder)) throw busy()
    transaction.lastOrder = order
    return transaction
  }

  private async end(id: string): Promise<void> {
    const transaction = this.open.get(id)
    if (!transaction) return
    this.open.delete(id)
    const aborted = Promise.allSettled([transaction.running]).then(() => transaction.session.abort())
    this.aborting.add(aborted)
    await aborted
    this.aborting.delete(aborted)
  }
}
