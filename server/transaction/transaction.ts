/** One of the database's transactions, which is sent only what Tencent documents for one: operations by id. */
import { DbFailure, failedWith, isTransient, kindOf, ownStep, type FailureKind } from '../db-failure'
import type { TimeLimit } from '../invocation'
import { Unprotectable } from '../misuse'
import { COLLECTION } from '../receipts/collection'
import type { Database, SdkTransaction } from '../sdk'
import { messageOf } from '../values'
import { byId, GET, type Params, type Result, type Send, type WireReply } from './requests'

/** The platform's limit, by report. */
export const MAX_OPERATIONS = 100
/** How long before the time limit a run that is still at work lets go of its locks. */
export const LAST_MOMENT = 200
/** The fewest trips for which a lock is held: its write, the receipt and the commit. */
const TRIPS_UNDER_LOCK = 3

export interface Budget {
  /** The number of operations to leave for the receipt. */
  reserved: number
  time: TimeLimit
}

export const outOfTime = (kind: FailureKind): DbFailure =>
  new DbFailure('finish', 'time ran out. Raise the function’s time limit.', kind)

/** The database's lasting "no" to a request. */
export class Rejected extends Error {
  readonly code?: string

  /** `original` settles as the request did: one SDK throws a refusal, and another returns it. */
  constructor(
    reply: WireReply,
    readonly original = Promise.resolve(reply),
  ) {
    super(reply.message)
    this.code = reply.code
  }
}

export const tooManyOperations = (): Error =>
  new Unprotectable(
    `the handler needs more than the ${MAX_OPERATIONS} operations that a transaction holds, where each document ` +
      'written is one. Write fewer in a call, or put a bulk write that is harmless to repeat in outside().',
  )

/** Throws `Rejected`, or a `DbFailure` if another try could succeed. */
export async function sendOrThrow(send: Send, action: string, params: Params): Promise<Result> {
  const original = send(action, params)
  const reply = await original.catch((error: unknown): WireReply => {
    const { code = 'SYS_ERR' } = Object(error) as WireReply
    return { code: String(code), message: messageOf(error) }
  })
  if (!reply.code) return reply.data ?? {}
  const kind = kindOf(reply)
  if (kind === 'no-document' && action === GET) return { list: [] }
  if (kind === 'no-document') return { updated: 0, deleted: 0 }
  if (kind === 'limit') throw tooManyOperations()
  throw isTransient(reply) ? new DbFailure('run the handler', reply) : new Rejected(reply, original)
}

export class Transaction {
  /** A failed operation ends a transaction. */
  broken = false
  /** Whether it holds any lock. */
  wrote = false
  conflicted = false
  #pinned = false
  #operations: number
  /** How long each of its requests has taken. */
  readonly #trips: number[]
  /** The names by which its environment has been reached. */
  readonly #environments: Set<string>

  private constructor(
    readonly sdk: SdkTransaction,
    private readonly sendOwn: Send,
    private readonly budget: Budget,
    startTook: number,
  ) {
    this.#operations = budget.reserved
    this.#trips = [startTook]
    this.#environments = new Set([sendOwn.environment])
  }

  static async start(database: Database, sendOwn: Send, budget: Budget): Promise<Transaction> {
    const began = Date.now()
    const sdk = await ownStep('start a transaction', database.startTransaction())
    return new Transaction(sdk, sendOwn, budget, Date.now() - began)
  }

  get operationsLeft(): number {
    return MAX_OPERATIONS - this.#operations
  }

  /** A transaction takes its snapshot at its first operation. After that, a rival's later write is a conflict. */
  async pin(): Promise<void> {
    if (!this.#pinned) await this.sendForServer('start a transaction', GET, byId(COLLECTION, 'pin'))
  }

  async send(send: Send, action: string, params: Params): Promise<Result> {
    if (++this.#operations > MAX_OPERATIONS) throw tooManyOperations()
    this.#pinned = true
    const began = Date.now()
    try {
      if (action !== GET) this.#checkTime()
      const result = await sendOrThrow(send, action, { ...params, transactionId: this.sdk._transaction._id })
      this.#trips.push(Date.now() - began)
      this.#environments.add(send.environment)
      this.wrote ||= action !== GET
      return result
    } catch (error) {
      this.broken = true
      this.conflicted = failedWith(error, 'conflict')
      if (error instanceof DbFailure) error.document = `${params.collectionName} ${params.query ?? ''}`
      if (this.#environments.has(send.environment) || !messageOf(error).includes('TransactionNotExist')) throw error
      throw new Unprotectable(
        `the handler uses the environment ${send.environment}, but its transaction is in ${this.sendOwn.environment}. ` +
          'Call cloud.init({ env }) when the function loads, and reach any other environment in outside().',
      )
    }
  }

  /** Refuses a write that could not be committed in time: its lock would outlast the killed function by up to 30 s. */
  #checkTime(): void {
    // One slow trip may be a new connection's.
    if (this.#trips.length < 2) return
    const pace = Math.min(...this.#trips.slice(-2))
    const left = this.budget.time.left ?? Infinity
    if (left < TRIPS_UNDER_LOCK * pace + (this.wrote ? 0 : LAST_MOMENT))
      throw outOfTime(this.wrote ? 'lost' : 'conflict')
  }

  /** An operation on the server half's own collection, whose failure is never the handler's. */
  sendForServer(step: string, action: string, params: Params): Promise<Result> {
    return this.send(this.sendOwn, action, params).catch((error: unknown) => {
      if (!(error instanceof Rejected)) throw error
      // Two transactions that create one lock may be told of a duplicate and not of a conflict.
      throw new DbFailure(step, error, kindOf(error) === 'duplicate' ? 'conflict' : undefined)
    })
  }
}
