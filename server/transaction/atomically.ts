/** The SDK's transactions, for the server half's own steps. */
import { ownStep } from '../db-failure'
import type { Database, SdkTransaction } from '../sdk'

/** Frees the locks early. It fails when the transaction has ended already, and one that it misses expires. */
export const abandon = (transaction: SdkTransaction): Promise<unknown> => transaction.rollback().catch(() => {})

/** Even a single write goes through here: a plain one would wait 30 s behind a killed twin's lock. */
export async function atomically<T>(database: Database, step: (transaction: SdkTransaction) => Promise<T>): Promise<T> {
  const transaction = await ownStep('start a transaction', database.startTransaction())
  try {
    const result = await step(transaction)
    await ownStep('confirm the commit', transaction.commit())
    return result
  } catch (error) {
    await abandon(transaction)
    throw error
  }
}
