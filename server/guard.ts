/** Stands between a handler and its transaction, so that nothing escapes it and no failure goes unseen. */
import { setImmediate as nextTurn } from 'node:timers/promises'
import { isTransient } from './db-failure'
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
  private closed = false
  private queue: Promise<unknown> = Promise.resolve()

  constructor(database: Database, transaction: SdkTransaction) {
    this.db = {
      ...this.refusing(DATABASE_METHODS),
      collection: <T>(name: string) => this.collection(transaction.collection<T>(name)),
      command: database.command,
      serverDate: database.serverDate.bind(database),
      // Not bound: it is also called with `new`.
      RegExp: Reflect.get(database, 'RegExp'),
      Geo: database.Geo,
    }
  }

  /** Waits for the operations that the handler did not await, and for those that they lead to. */
  async close(): Promise<void> {
    for (let last; last !== this.queue; await nextTurn()) await (last = this.queue)
    this.closed = true
  }

  private collection<T>(collection: TransactionCollection<T>): TransactionCollection<T> {
    return {
      ...this.refusing(QUERY_METHODS),
      doc: (id) => this.document(this.checked(() => collection.doc(id))),
      add: this.writing((options) => collection.add(options)),
    }
  }

  private document<T>(document: TransactionDocument<T>): TransactionDocument<T> {
    return {
      field: (fields) => this.document(document.field(fields)),
      get: () => this.enqueue(false, () => document.get()),
      set: this.writing((options) => document.set(options)),
      update: this.writing((options) => document.update(options)),
      remove: () => this.enqueue(true, () => document.remove()),
    }
  }

  /** The SDK reads a write's data at once. Ours waits its turn, so it is copied before the handler can change it. */
  private writing<T>(send: (options: { data: object }) => Promise<T>): typeof send {
    return (options) => {
      const copy = this.checked(() => snapshot(options))
      return this.enqueue(true, () => send(copy))
    }
  }

  /** One at a time, since the database answers parallel operations with TransactionBusy. */
  private enqueue<T>(writes: boolean, send: () => Promise<T>): Promise<T> {
    const result = this.queue.then(async () => {
      if (this.closed) throw reported('db was used after its handler had ended, so the operation was dropped.')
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
    this.queue = result.catch(() => {})
    return result
  }

  /** A mistake that throws before its operation is queued is a failed operation too. */
  private checked<T>(step: () => T): T {
    try {
      return step()
    } catch (error) {
      this.failure ??= error as Error
      throw error
    }
  }

  private refusing(methods: string[]): object {
    const refuse = (method: string) => () =>
      this.checked(() => {
        throw new Error(
          `wx-db-service: ${method}() would escape the transaction. Use db.collection(name).doc(id) or add(). ` +
            'To find ids, query cloud.database() first.',
        )
      })
    return Object.fromEntries(methods.map((method) => [method, refuse(method)]))
  }
}

/** Nobody may be left to catch this error, so it is logged as well. */
function reported(problem: string): Error {
  const error = new Error(`wx-db-service: ${problem}`)
  console.error(error)
  return error
}
