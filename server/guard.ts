/** Stands between a handler and its transaction, so that nothing escapes it and no failure goes unseen. */
import { setImmediate as nextTurn } from 'node:timers/promises'
import { isTransient } from './db-failure'
import { misuse } from './misuse'
import type { Database, SdkTransaction } from './sdk'
import type { TransactionCollection, TransactionDb, TransactionDocument } from './transaction-db'
import { snapshot } from './values'

/** The SDK sends a query's update, remove and count outside the transaction, where no rollback undoes them. */
const QUERY_METHODS = ['where', 'get', 'update', 'remove', 'count', 'orderBy', 'limit', 'skip', 'field', 'aggregate']
const DATABASE_METHODS = ['runTransaction', 'startTransaction', 'createCollection']

export class Guard {
  readonly db: TransactionDb
  /** The first error after which the transaction must not commit, whether or not the handler caught it. */
  failure?: Error
  wrote = false
  #closed = false
  #queue: Promise<unknown> = Promise.resolve()

  constructor(database: Database, transaction: SdkTransaction) {
    this.db = {
      ...this.#refusing(DATABASE_METHODS),
      collection: <T>(name: string) => this.#collection(transaction.collection<T>(name)),
      command: database.command,
      serverDate: database.serverDate,
      RegExp: database.RegExp,
      Geo: database.Geo,
    }
  }

  /** Waits for the operations that the handler did not await, and for those that they lead to. */
  async close(): Promise<void> {
    for (let last; last !== this.#queue; await nextTurn()) await (last = this.#queue)
    this.#closed = true
  }

  #collection<T>(collection: TransactionCollection<T>): TransactionCollection<T> {
    return {
      ...this.#refusing(QUERY_METHODS),
      doc: (id) => this.#document(this.#checked(() => collection.doc(id))),
      add: this.#writing((options) => collection.add(options)),
    }
  }

  #document<T>(document: TransactionDocument<T>): TransactionDocument<T> {
    return {
      field: (fields) => this.#document(document.field(fields)),
      get: () => this.#enqueue(false, () => document.get()),
      set: this.#writing((options) => document.set(options)),
      update: this.#writing((options) => document.update(options)),
      remove: () => this.#enqueue(true, () => document.remove()),
    }
  }

  /** The SDK reads a write's data at once. Ours waits its turn, so it is copied before the handler can change it. */
  #writing<T>(send: (options: { data: object }) => Promise<T>): typeof send {
    return (options) => {
      const copy = this.#checked(() => snapshot(options))
      return this.#enqueue(true, () => send(copy))
    }
  }

  /** One at a time, since the database answers parallel operations with TransactionBusy. */
  #enqueue<T>(writes: boolean, send: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      if (this.#closed) {
        const error = misuse('db was used after its handler ended. Await every operation.')
        // Nobody may be left to catch it.
        console.error(error)
        throw error
      }
      if (this.failure) throw this.failure
      this.wrote ||= writes
      try {
        return await send()
      } catch (error) {
        // A handler may catch a missing document, but must not take a lost connection for one.
        if (writes || isTransient(error)) this.failure ??= error as Error
        throw error
      }
    })
    this.#queue = result.catch(() => {})
    return result
  }

  /** A mistake that throws before its operation is queued is a failed operation too. */
  #checked<T>(step: () => T): T {
    try {
      return step()
    } catch (error) {
      this.failure ??= error as Error
      throw error
    }
  }

  #refusing(methods: string[]): object {
    const refuse = (method: string) => () =>
      this.#checked(() => {
        throw misuse(`${method}() would escape the transaction. Use doc(id) or add(); find ids with cloud.database().`)
      })
    return Object.fromEntries(methods.map((method) => [method, refuse(method)]))
  }
}
