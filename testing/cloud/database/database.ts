import { copy } from '../copy'
import type { SendOrder } from '../instance/messages'
import { Unsupported } from '../wire-error'
import { actions, withId, type DatabaseParams } from './actions'
import { collectionExists, invalid, noCollection } from './errors'
import type { Doc, Operations, Store } from './store'
import { Transactions } from './transactions'

const COLLECTION_NAME = /^[\p{L}\p{N}_-]{1,64}$/u

/** The cloud database as the SDK knows it, over either store. */
export class Database {
  readonly transactions: Transactions
  /** Each resolves when the store has created the collection. */
  private readonly collections = new Map<string, Promise<void>>()
  private readonly running = new Set<Promise<object>>()

  constructor(
    private readonly store: Store,
    private readonly clock: { now(): number },
  ) {
    this.transactions = new Transactions(store, clock)
  }

  /** Resolves to the fields of the reply. */
  handle(action: string, params: DatabaseParams, order?: SendOrder): Promise<object> {
    const reply = this.perform(action, params, order).finally(() => this.running.delete(reply))
    this.running.add(reply)
    return reply
  }

  private async perform(action: string, params: DatabaseParams, order?: SendOrder): Promise<object> {
    const { transactions, store } = this
    const { collectionName, transactionId = '' } = params
    await transactions.expire()
    switch (action) {
      case 'startTransaction':
        return { transactionId: transactions.start() }
      case 'commitTransaction':
        return transactions.commit(transactionId, order).then(() => ({}))
      case 'abortTransaction':
        return transactions.abort(transactionId).then(() => ({}))
      case 'addCollection':
        if (this.collections.has(collectionName)) throw collectionExists(collectionName)
        return this.create(collectionName).then(() => ({}))
    }

    if (!Object.hasOwn(actions, action)) throw new Unsupported(`database.${action}`)
    const act = async (scope: Operations) => {
      await (this.collections.get(collectionName) ?? Promise.reject(noCollection(collectionName)))
      return { data: await actions[action]!(params, { store, scope, now: this.clock.now() }) }
    }
    return transactionId ? transactions.run(transactionId, order, act) : act(store)
  }

  async seed(collection: string, documents: readonly object[]): Promise<void> {
    const own = documents.map((document) => withId(copy(document as Doc)))
    await (this.collections.get(collection) ?? this.create(collection))
    if (own.length) await this.store.insert(collection, own)
  }

  async read(collection: string): Promise<Doc[]> {
    return this.collections.has(collection) ? this.store.find(collection, {}, {}) : []
  }

  async close(): Promise<void> {
    await this.transactions.close()
    // A write that was waiting for a lock would otherwise land after the data is dropped.
    await Promise.allSettled(this.running)
    await this.store.close()
  }

  private create(name: string): Promise<void> {
    if (typeof name !== 'string' || !COLLECTION_NAME.test(name)) {
      throw invalid(`A collection's name is 1 to 64 letters, digits, _ or -, not ${JSON.stringify(name)}.`)
    }
    const created = this.store.createCollection(name)
    this.collections.set(name, created)
    return created
  }
}
