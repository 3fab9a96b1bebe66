/** The one collection that the server half keeps. */
import { DbFailure, insist, kindOf } from '../db-failure'
import type { Database } from '../sdk'
import type { TransactionQuery } from '../transaction-db'

export const COLLECTION = 'db_service_receipts'
/** A swept token would run again, so this outlasts the six days for which a client asks about one. */
export const RETENTION = 7 * 24 * 3600_000

/** The documents that match. A collection that does not exist yet holds none. */
export async function find<T>(query: TransactionQuery): Promise<T[]> {
  try {
    return (await query.get()).data as T[]
  } catch (error) {
    if (kindOf(error) === 'no-collection') return []
    throw new DbFailure('read receipts', error)
  }
}

/** A racer may create it first, and that error's text is undocumented, so success is judged by a read. */
export async function createCollection(database: Database): Promise<void> {
  await insist(`create the collection ${COLLECTION}`, () =>
    database.createCollection(COLLECTION).catch((error: unknown) => {
      const probe = database.collection(COLLECTION).where({ _id: 'probe' })
      return probe.get().catch(() => {
        throw error
      })
    }),
  )
}
