/** A transaction's documents, by id, and what it has done to them. */
import { Overtaken } from '../db-failure'
import { fieldsWritten, union, type Fields } from './conditions'
import { decode, hasServerDate, withId } from './ejson'
import { byId, GET, INSERT, MODIFY, REMOVE, tookEffect, type Id, type Request, type Result } from './requests'
import { sendOrThrow, type Transaction } from './transaction'

/** Enough of a request to reach its collection. */
type Source = Pick<Request, 'send'> & { params: { collectionName: string } }

/** One write that changed one document. */
export interface Change {
  id: Id
  fields: Fields
  /** A request that makes this change alone. */
  request: Request
}

/** Past this many, documents that the handler has not written are read as queries are, which costs no operation. */
const MAX_SNAPSHOT_READS = 20

export class Workspace {
  readonly changes: Change[] = []
  readonly transaction: Transaction
  /** Whether the handler has seen anything that may be newer than the snapshot. */
  #lookedOutside = false
  #reads = 0
  /** The text of the documents that need not be read again. */
  readonly #known = new Map<string, string | undefined>()

  constructor(transaction: Transaction) {
    this.transaction = transaction
  }

  /** The documents written in a collection, in order, and which of their fields. */
  written(collection: string): Map<Id, Fields> {
    const written = new Map<Id, Fields>()
    for (const { id, fields, request } of this.changes)
      if (request.params.collectionName === collection) written.set(id, union(written.get(id) ?? fields, fields))
    return written
  }

  /** Reads what is committed, without this transaction's writes. */
  async readCommitted({ send, action, params }: Request): Promise<Result> {
    await this.transaction.pin()
    this.#lookedOutside = true
    return sendOrThrow(send, action, params)
  }

  /** A document as this transaction sees it. */
  async read({ send, params: { collectionName } }: Source, id: Id, projection?: string): Promise<string | undefined> {
    const key = keyOf(collectionName, id)
    if (this.#known.has(key) && !(projection && this.#known.get(key))) return this.#known.get(key)
    const { list = [] } = await this.transaction.send(send, GET, { ...byId(collectionName, id), projection })
    if (!projection || !list[0]) this.#known.set(key, list[0])
    return list[0]
  }

  async get(request: Request, id: Id): Promise<Result> {
    if (++this.#reads > MAX_SNAPSHOT_READS && !this.written(request.params.collectionName).has(id))
      return this.readCommitted(request)
    const text = await this.read(request, id, request.params.projection)
    if (!text) await this.#checkCurrent(request, id)
    return { list: text ? [text] : [] }
  }

  async insert(request: Request): Promise<Result> {
    const { send, params } = request
    const result = await this.transaction.send(send, INSERT, params)
    for (const [index, id] of result.insertedIds!.entries()) {
      const text = withId(params.data![index]!, id)
      this.changes.push({ id, fields: 'all', request: { ...request, params: { ...params, data: [text] } } })
      if (hasServerDate(text)) this.#known.delete(keyOf(params.collectionName, id))
      else this.#known.set(keyOf(params.collectionName, id), text)
    }
    return result
  }

  /** Updates, replaces or removes one document. */
  async write(request: Request, id: Id): Promise<Result> {
    const { send, action, params } = request
    const result = await this.transaction.send(send, action, params)
    if (!tookEffect(result)) {
      await this.#checkCurrent(request, id)
      return result
    }
    const fields = action === MODIFY && params.merge ? fieldsWritten(decode(params.data as string)) : 'all'
    this.changes.push({ id, fields, request })
    if (action === REMOVE) this.#known.set(keyOf(params.collectionName, id), undefined)
    else this.#known.delete(keyOf(params.collectionName, id))
    return result
  }

  /**
   * A query may have shown the handler a newer document than the snapshot holds. Writing to that one conflicts,
   * unless the snapshot lacks it or the write changes nothing there, which would then be lost in silence.
   */
  async #checkCurrent(source: Source, id: Id): Promise<void> {
    const { collectionName } = source.params
    if (!this.#lookedOutside || this.written(collectionName).has(id)) return
    if ((await this.read(source, id)) !== (await committed(source, id)))
      throw new Overtaken(`a document in ${collectionName}`)
  }
}

export async function committed({ send, params }: Source, id: Id): Promise<string | undefined> {
  return (await sendOrThrow(send, GET, byId(params.collectionName, id))).list?.[0]
}

export const keyOf = (collection: string, id: Id): string => JSON.stringify([collection, id])
