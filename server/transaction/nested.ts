/** A handler's own transactions. They are parts of the one real transaction, and a rollback undoes only its part. */
import { decode, withoutId } from './ejson'
import { byId, INSERT, isWrite, MODIFY, REMOVE, replacing, type Id, type Request, type Result } from './requests'
import type { Session } from './session'
import { Rejected } from './transaction'
import { committed, keyOf } from './workspace'

const ID_PREFIX = 'nested-'

/** A document that one of these transactions has written. */
interface Held {
  id: Id
  source: Request
  /** Resolves to its text before that. */
  before: () => Promise<string | undefined>
  /** What the handler has done to it since, outside that transaction. */
  others: Request[]
}

interface Part {
  held: Map<string, Held>
  /** The documents that others have changed since it started. Writing one is a conflict, as on the platform. */
  overtaken: Set<string>
}

const rejection = (code: string, text: string) => new Rejected({ code, message: `[ResourceUnavailable.${text}` })

export const isNested = (transactionId: string): boolean => transactionId.startsWith(ID_PREFIX)

export class NestedTransactions {
  readonly #session: Session
  readonly #open = new Map<string, Part>()
  #started = 0

  constructor(session: Session) {
    this.#session = session
  }

  start(): string {
    const id = `${ID_PREFIX}${++this.#started}`
    this.#open.set(id, { held: new Map(), overtaken: new Set() })
    return id
  }

  commit(id: string): void {
    const { held } = this.#end(id)
    for (const { overtaken } of this.#open.values()) for (const key of held.keys()) overtaken.add(key)
  }

  async rollBack(transactionId: string): Promise<void> {
    for (const { id, source, before, others } of this.#end(transactionId).held.values()) {
      const { send, params } = source
      const text = await before()
      await this.#session.perform(
        text
          ? { send, action: MODIFY, params: replacing(params.collectionName, id, withoutId(text)) }
          : { send, action: REMOVE, params: byId(params.collectionName, id) },
      )
      for (const request of others) await this.#session.perform(request)
    }
  }

  /** One that is left open would have expired. */
  async rollBackAll(): Promise<void> {
    for (const id of [...this.#open.keys()].reverse()) await this.rollBack(id)
  }

  /** Carries out any request of the handler's, in one of its transactions or not. */
  async perform({ params: { transactionId, ...params }, ...rest }: Request): Promise<Result> {
    const request = { ...rest, params }
    const part = transactionId === undefined ? undefined : this.#part(transactionId)
    if (!this.#open.size || !isWrite(request)) return this.#session.perform(request)

    const workspace = await this.#session.withCollection(() => this.#session.open())
    // A rollback needs each document's earlier text. If this run has written it, that has to be read now. Otherwise
    // it is the committed text, which is read only if the rollback comes.
    const earlier = new Map<Id, string | undefined>()
    if (part && request.action !== INSERT) {
      const id = decode(params.query)._id as Id
      const key = keyOf(params.collectionName, id)
      if (part.overtaken.has(key) || [...this.#open.values()].some((other) => other !== part && other.held.has(key))) {
        await this.rollBack(transactionId!)
        throw rejection(
          'DATABASE_TRANSACTION_CONFLICT',
          'TransactionConflict] Another of the handler’s transactions wrote it.',
        )
      }
      if (!part.held.has(key) && workspace.written(params.collectionName).has(id))
        earlier.set(id, await workspace.read(request, id))
    }

    const count = workspace.changes.length
    const result = await this.#session.perform(request)
    for (const { id, request: change } of workspace.changes.slice(count)) {
      const key = keyOf(params.collectionName, id)
      for (const other of this.#open.values()) if (other !== part) other.held.get(key)?.others.push(change)
      if (!part || part.held.has(key)) continue
      const isKnown = request.action === INSERT || earlier.has(id)
      const before = () => (isKnown ? Promise.resolve(earlier.get(id)) : committed(request, id))
      part.held.set(key, { id, source: request, before, others: [] })
    }
    return result
  }

  #part(id: string): Part {
    const part = this.#open.get(id)
    if (!part) throw rejection('DATABASE_TRANSACTION_FAIL', 'TransactionNotExist] The handler’s transaction has ended.')
    return part
  }

  #end(id: string): Part {
    const part = this.#part(id)
    this.#open.delete(id)
    return part
  }
}
