/** One try at committing a handler's effects together with its receipt. */
import type { Verdict } from '../miniprogram/db-service/protocol/wire'
import { isBusinessError } from './business-error'
import { abandon } from './contend'
import { DbFailure, isTransient, own } from './db-failure'
import { Guard } from './guard'
import type { Receipt } from './receipts/receipt'
import type { Database } from './sdk'
import type { TransactionDb } from './transaction-db'
import { errorVerdict, resultVerdict } from './verdict'

export type Work = (db: TransactionDb) => unknown

/** Returns a committed verdict. Throws a `DbFailure`, or the handler's own exception. */
export async function transact(database: Database, work: Work, receipt?: Receipt): Promise<Verdict> {
  const start = () => own('start a transaction', database.startTransaction())
  let transaction = await start()
  try {
    const guard = new Guard(database, transaction)
    const verdict = await judge(guard, work, receipt !== undefined)
    if (verdict.status === 'failed' && (guard.wrote || guard.failure)) {
      // A refusal is stored without the writes before it. A plain write would wait 30 s behind an orphaned twin.
      await abandon(transaction)
      if (!receipt) return verdict
      transaction = await start()
    }
    // A write through an outer `db` looks right until a resend repeats it.
    if (receipt && verdict.status === 'done' && !guard.wrote) console.warn('exactlyOnce: no write used the db it gave')
    await receipt?.addTo(transaction, verdict)
    await own('confirm the commit', transaction.commit())
    return verdict
  } catch (error) {
    await abandon(transaction)
    throw error
  }
}

async function judge(guard: Guard, work: Work, recordsRefusals: boolean): Promise<Verdict> {
  const [ending] = await Promise.allSettled([new Promise((resolve) => resolve(work(guard.db)))])
  await guard.close()
  const thrown: unknown = ending.status === 'rejected' ? ending.reason : undefined

  // Whatever the handler made of a transient failure, a refusal included, it did not see the real data.
  if (isTransient(guard.failure)) throw new DbFailure('run the handler', guard.failure)
  if (ending.status === 'fulfilled') {
    if (guard.failure) throw guard.failure
    return resultVerdict(ending.value, 'not-applied')
  }
  if (isBusinessError(thrown)) {
    if (recordsRefusals) return errorVerdict(thrown, 'not-applied')
  } else if (isTransient(thrown)) throw new DbFailure('run the handler', thrown)
  throw thrown
}
