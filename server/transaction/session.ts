/**
 * Carries out one run's requests as a single transaction, which starts only when it is needed. What was done before
 * it started, or in one that a caught error has ended, is done again in it and must come out the same.
 */
import { failedWith, Overtaken } from '../db-failure'
import { createCollection } from '../receipts/collection'
import { senderOf, type Database } from '../sdk'
import { abandon } from './atomically'
import { soleId } from './conditions'
import { decode, hasServerDate, withId } from './ejson'
import { locksFor, takeLock, type Check } from './locks'
import { aggregate, count, find, leadingMatch, writeMatching } from './queries'
import { AGGREGATE, byId, COUNT, GET, INSERT, isWrite, type Request, type Result } from './requests'
import { sendOrThrow, Rejected, Transaction, type Budget } from './transaction'
import { Workspace } from './workspace'

type Step = { request: Request; result: Result } | { lock: string }

export class Session {
  readonly #database: Database
  readonly #budget: Budget
  readonly #steps: Step[] = []
  #checks: Check[] = []
  #workspace?: Workspace

  constructor(database: Database, budget: Budget) {
    this.#database = database
    this.#budget = budget
  }

  /** Whether any of the app's documents has changed. */
  get changed(): boolean {
    return Boolean(this.#workspace?.changes.length)
  }

  /** Whether there may be anything to commit. */
  get wrote(): boolean {
    return this.#steps.some((step) => 'lock' in step || isWrite(step.request))
  }

  /** Reads as an unwrapped handler would. */
  async readBare(request: Request): Promise<Result> {
    const result = await sendOrThrow(request.send, request.action, request.params)
    this.#steps.push({ request, result })
    return result
  }

  async perform(request: Request): Promise<Result> {
    const result = await this.withCollection(async () => this.#carryOut(await this.open(), request))
    this.#steps.push({ request: request.action === INSERT ? withIds(request, result) : request, result })
    return result
  }

  async lock(name: string): Promise<void> {
    await this.withCollection(async () => takeLock((await this.open()).transaction, name))
    this.#steps.push({ lock: name })
  }

  /** Creates the server half's collection if `step` misses it, so that a first call need not run its handler twice. */
  async withCollection<T>(step: () => Promise<T>): Promise<T> {
    try {
      return await step()
    } catch (error) {
      if (!failedWith(error, 'no-collection')) throw error
      await createCollection(this.#database)
      this.outdate()
      return step()
    }
  }

  /** A transaction cannot use a collection that is younger than its snapshot. */
  outdate(): void {
    if (this.#workspace) this.#workspace.transaction.broken = true
  }

  /** The transaction with everything done so far. */
  async open(): Promise<Workspace> {
    if (this.#workspace && !this.#workspace.transaction.broken) return this.#workspace
    await this.abandon()
    const workspace = (this.#workspace = new Workspace(await this.#start()))
    this.#checks = []
    try {
      await this.#repeat(workspace)
    } catch (error) {
      // Half of the steps must never pass for all of them, whatever the handler makes of this.
      workspace.transaction.broken = true
      throw error instanceof Rejected ? new Overtaken('what the handler relied on') : error
    }
    return workspace
  }

  /** The transaction, ready to commit. */
  async seal(): Promise<Transaction> {
    if (!this.wrote) return this.emptied()
    const { transaction, changes } = await this.open()
    for (const name of locksFor(this.#checks, changes)) await takeLock(transaction, name)
    return transaction
  }

  /** A transaction with none of the handler's writes. */
  async emptied(): Promise<Transaction> {
    const { wrote, broken } = this.#workspace?.transaction ?? {}
    if (wrote || broken) await this.abandon()
    this.#workspace ??= new Workspace(await this.#start())
    return this.#workspace.transaction
  }

  async abandon(): Promise<void> {
    const transaction = this.#workspace?.transaction
    this.#workspace = undefined
    // One that failed before its first write is over already, and under contention most are.
    if (transaction && (transaction.wrote || !transaction.conflicted)) await abandon(transaction.sdk)
  }

  #start(): Promise<Transaction> {
    return Transaction.start(this.#database, senderOf(this.#database), this.#budget)
  }

  async #repeat(workspace: Workspace): Promise<void> {
    let dated = false
    for (const step of this.#steps) {
      if ('lock' in step) await takeLock(workspace.transaction, step.lock)
      else {
        dated ||= hasServerDate(step.request.params.data)
        const result = await this.#carryOut(workspace, step.request)
        if (gist(result, dated) !== gist(step.result, dated)) throw new Overtaken('what the handler had read')
      }
    }
  }

  async #carryOut(workspace: Workspace, request: Request): Promise<Result> {
    const { action, params } = request
    if (action === INSERT) return workspace.insert(request)
    const id = action === COUNT || action === AGGREGATE ? undefined : soleId(decode(params.query))
    if (id !== undefined && action === GET && !params.offset) return workspace.get(request, id)
    if (id !== undefined && action !== GET)
      return workspace.write({ ...request, params: { ...params, ...byId(params.collectionName, id) } }, id)

    const before = workspace.changes.length
    const result = await (QUERIES[action] ?? writeMatching)(workspace, request)
    const query = action === AGGREGATE ? leadingMatch(params) : params.query
    this.#checks.push({ collection: params.collectionName, query, own: workspace.changes.slice(before) })
    return result
  }
}

const QUERIES: Partial<Record<string, typeof find>> = { [GET]: find, [COUNT]: count, [AGGREGATE]: aggregate }

/** The handler has been told the ids that the database drew, so they have to stay. */
function withIds(request: Request, { insertedIds = [] }: Result): Request {
  const data = insertedIds.map((id, index) => withId(request.params.data![index]!, id))
  return { ...request, params: { ...request.params, data } }
}

/** What must come out the same. A server date that is written again gets a later time. */
function gist({ list, total, updated, deleted }: Result, ignoreDates: boolean): string {
  const text = JSON.stringify([list?.map((row) => decode(row)), list ? undefined : total, updated, deleted])
  return ignoreDates ? text.replace(/"\d{4}-\d\d-\d\dT[\d:.]+Z"/g, '') : text
}
