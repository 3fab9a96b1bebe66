/**
 * Carries out one run's requests as a single transaction, which starts only when it is needed. What was done before
 * it started, or in one that a caught error has ended, is done again in it and must come out the same.
 */
import { abandon } from '../contend'
import { Overtaken } from '../db-failure'
import { soleId } from './conditions'
import { decode, hasServerDate, withId } from './ejson'
import { locksFor, takeLock, type Check } from './locks'
import { aggregate, count, find, leadingMatch, writeMatching } from './queries'
import { AGGREGATE, byId, COUNT, GET, INSERT, type Request, type Result } from './requests'
import { ask, Rejected, type Transaction } from './transaction'
import { Workspace } from './workspace'

type Step = { request: Request; result: Result } | { lock: string }

export class Session {
  readonly #start: () => Promise<Transaction>
  readonly #steps: Step[] = []
  #checks: Check[] = []
  #workspace?: Workspace

  constructor(start: () => Promise<Transaction>) {
    this.#start = start
  }

  /** Whether there is anything to commit. */
  get wrote(): boolean {
    return Boolean(this.#workspace?.transaction.wrote)
  }

  /** Reads as an unwrapped handler would. */
  async readBare(request: Request): Promise<Result> {
    const result = await ask(request.send, request.action, request.params)
    this.#steps.push({ request, result })
    return result
  }

  async perform(request: Request): Promise<Result> {
    const result = await this.#carryOut(await this.open(), request)
    this.#steps.push({ request: request.action === INSERT ? withIds(request, result) : request, result })
    return result
  }

  async lock(name: string): Promise<void> {
    await takeLock((await this.open()).transaction, name)
    this.#steps.push({ lock: name })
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
    if (this.wrote || this.#workspace?.transaction.broken) await this.abandon()
    this.#workspace ??= new Workspace(await this.#start())
    return this.#workspace.transaction
  }

  async abandon(): Promise<void> {
    const transaction = this.#workspace?.transaction
    this.#workspace = undefined
    // One that failed before its first write is over already, and under contention most are.
    if (transaction && (transaction.wrote || !transaction.conflicted)) await abandon(transaction.sdk)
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
