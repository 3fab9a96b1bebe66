/** One run of a handler: it sees all that the handler does, and keeps it from taking effect before the commit. */
import { DbFailure, kindOf } from '../db-failure'
import { Activity } from '../hooks/activity'
import { unsupervised, type Effect, type Supervisor } from '../hooks/supervisor'
import { Unprotectable } from '../misuse'
import { isNested, NestedTransactions } from '../transaction/nested'
import { ABORT, COMMIT, CREATE_COLLECTION, isRead, isWrite, START } from '../transaction/requests'
import type { Request, Result, WireReply } from '../transaction/requests'
import type { Session } from '../transaction/session'
import { sendOrThrow, Rejected } from '../transaction/transaction'
import { Deferred } from '../waiting'
import { WindDown } from './wind-down'

/** What a call's runs pass on to each other. */
export interface Memory {
  /** Whether reads may go as they would unwrapped until the first write. */
  startsBare: boolean
  /** The replies to requests that would be answered differently a second time. */
  replies: Map<string, unknown>
}

export class Run implements Supervisor {
  readonly activity = new Activity()
  readonly session: Session
  /** What to do once the transaction has committed, in order. */
  readonly afterCommit: Effect<unknown>[] = []
  /** The first error after which the transaction must not commit, whether or not the handler caught it. */
  failure?: Error
  /** Resolves when there is a `failure`. */
  readonly failed = new Deferred<void>()
  /** The name of an effect that has been let through, after which the handler must not run again. */
  unrepeatable?: string
  wentOutside = false

  readonly #memory: Memory
  readonly #nested: NestedTransactions
  readonly #windDown = new WindDown()
  /** Writes to collections that do not exist. They are failures unless the handler goes on to create those. */
  readonly #missingCollections = new Map<string, Error>()
  readonly #committed = new Deferred<boolean>()
  /** The replies from earlier runs that this one has not used yet. */
  readonly #remembered: Set<string>
  #bare: boolean
  #closed = false
  #queue: Promise<unknown> = Promise.resolve()

  constructor(session: Session, memory: Memory) {
    this.session = session
    this.#memory = memory
    this.#remembered = new Set(memory.replies.keys())
    this.#bare = memory.startsBare
    this.#nested = new NestedTransactions(session)
  }

  get live(): boolean {
    return !this.#closed
  }

  /** Whether the handler has so far done nothing but read, with no transaction. */
  get bare(): boolean {
    return this.#bare
  }

  /** Whether committing would leave any trace, in the database or beyond it. */
  get hasEffect(): boolean {
    return this.session.changed || this.afterCommit.length > 0 || this.wentOutside
  }

  async request(request: Request): Promise<WireReply> {
    if (this.#closed) return this.#late(request)
    return (await this.#take(request)) ?? this.#windDown.answer(request)
  }

  /** Resolves to nothing if the run has failed. */
  #take(request: Request): Promise<WireReply | undefined> {
    if (this.#bare && isRead(request) && !request.params.transactionId) {
      const reading = unsupervised(() => this.#answer(request, () => this.session.readBare(request).then(asReply)))
      this.#queue = Promise.allSettled([this.#queue, reading])
      return this.activity.trackRequest(reading)
    }
    this.#bare &&= request.action === CREATE_COLLECTION
    return this.#enqueue(() => this.#answer(request, () => this.#dispatch(request)))
  }

  lock(name: string): Promise<void> {
    this.#bare = false
    return this.#enqueue(async () => {
      if (!this.failure && !this.#closed) await this.session.lock(name).catch((error: Error) => this.fail(error))
    })
  }

  async read<T>({ perform }: Effect<T>, memoKey?: string): Promise<T> {
    const { replies } = this.#memory
    if (memoKey && this.#remembered.delete(memoKey)) return replies.get(memoKey) as T
    const reply = await this.activity.trackService(perform())
    if (memoKey) replies.set(memoKey, reply)
    return reply
  }

  async defer<T>(effect: Effect<T>, meanwhile: T): Promise<T> {
    if (!this.#closed) this.afterCommit.push(effect)
    else if (await this.#committed.promise) return effect.perform()
    return meanwhile
  }

  refusalOf(name: string): Error | undefined {
    // After the commit there will be no rerun. With no token and no write, as on a router's read routes, there is
    // nothing to protect so far.
    if (this.#committed.value || (this.#bare && !this.failure && !this.#closed))
      return void (this.unrepeatable ??= name)
    const refusal = new Unprotectable(
      `${name} cannot be undone, and this handler may run again. Put it in afterCommit(), or in outside() if it is ` +
        'harmless to repeat, or wrap the function with atMostOnce.',
    )
    this.fail(refusal)
    return refusal
  }

  fail(error: Error): void {
    if (this.failure || this.#closed) return
    this.failure = error
    this.failed.resolve()
    // Rivals need not wait while the handler runs to its end.
    void this.#enqueue(() => this.session.abandon())
  }

  /** Takes no more requests, and leaves the session ready to be sealed or abandoned. */
  async close(): Promise<void> {
    for (const error of this.#missingCollections.values()) this.fail(error)
    const last = this.#enqueue(async () => {
      if (!this.failure) await this.#nested.rollBackAll().catch((error: Error) => (this.failure = error))
    })
    this.#closed = true
    await last
  }

  /** Decides what becomes of whatever the handler still does. */
  end(committed: boolean): void {
    this.#committed.resolve(committed)
  }

  /** One at a time, since the database answers parallel operations with TransactionBusy. */
  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = unsupervised(() => this.#queue.then(work))
    this.#queue = result.catch(() => {})
    return this.activity.trackRequest(result)
  }

  async #answer(request: Request, perform: () => Promise<WireReply>): Promise<WireReply | undefined> {
    if (this.failure) return undefined
    try {
      return await perform()
    } catch (error) {
      if (error instanceof Rejected) return this.#rejected(request, error)
      this.fail(error as Error)
      if (error instanceof DbFailure) return undefined
      return { code: 'SYS_ERR', message: (error as Error).message }
    }
  }

  /** Apps catch a failed read and a duplicate as a matter of course. Any other failed write fails the whole run. */
  #rejected(request: Request, error: Rejected): Promise<WireReply> {
    const kind = kindOf(error)
    const name = request.params?.collectionName
    if (isWrite(request) && kind === 'no-collection') this.#missingCollections.set(name, failedWrite(name, error))
    else if (isWrite(request) && kind === 'refused') this.fail(failedWrite(name, error))
    return error.original
  }

  async #dispatch(request: Request): Promise<WireReply> {
    const { action, params } = request
    if (action === START) return { transactionId: this.#nested.start() }
    if (action === CREATE_COLLECTION) return this.#createCollection(request)
    const { transactionId } = params
    if (transactionId && !isNested(transactionId))
      throw new Unprotectable('the handler used a transaction that was started outside it. Start it in the handler.')
    if (isRead(request) || isWrite(request)) return asReply(await this.#nested.perform(request))
    if (action === COMMIT) this.#nested.commit(transactionId!)
    else if (action === ABORT) await this.#nested.rollBack(transactionId!)
    else throw new Unprotectable(`${action} cannot be part of a transaction. Use update() and then get().`)
    return {}
  }

  /** No transaction holds this. A rerun is told that it succeeded again, as it may seed only what it has created. */
  async #createCollection({ send, action, params }: Request): Promise<WireReply> {
    const name = params.collectionName
    const memoKey = `${action} ${name}`
    this.#missingCollections.delete(name)
    if (this.#remembered.delete(memoKey)) return {}
    await sendOrThrow(send, action, params)
    this.#memory.replies.set(memoKey, {})
    this.session.outdate()
    return {}
  }

  /** A request from work that outlasted the wait for it. It goes once, after the commit, or not at all. */
  async #late(request: Request): Promise<WireReply> {
    const committed = await this.#committed.promise
    if (isWrite(request))
      console.warn(
        `wx-db-service: a write to ${request.params.collectionName} came after its handler had ended, so it is ` +
          `${committed ? 'not part of the transaction' : 'dropped with the rest of that run'}. Await it.`,
      )
    return committed ? request.send(request.action, request.params) : this.#windDown.answer(request)
  }
}

/** Not `Unprotectable`, since the handler may still turn it into a refusal. */
const failedWrite = (collection: string, { message }: Error): Error =>
  new Error(
    `wx-db-service: a write to ${collection} failed, so the whole call was rolled back. Mend it, or put it in ` +
      `afterCommit() if the call can do without it. ${message}`,
  )

const asReply = (data: Result): WireReply => ({ data })
