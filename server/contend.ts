/** Tries a step again while other transactions are in its way, and lets a stored receipt answer in its place. */
import { failedWith, own } from './db-failure'
import { spareTime } from './invocation'
import { createCollection } from './receipts/collection'
import type { Receipt } from './receipts/receipt'
import type { Database, SdkTransaction } from './sdk'
import { sleep } from './values'
import type { Answer } from './verdict'

/** Waiting in a function is billed and waiting on the phone is not, so a longer wait is handed back. */
const MAX_RETRY_TIME = 2000
/** Bounds on the range that a pause is drawn from. Wider pauses waste fewer tries and leave a lock idle for longer. */
const MIN_PAUSE_RANGE = 20
const MAX_PAUSE_RANGE = 1000

interface Contender {
  database: Database
  context: unknown
  receipt?: Receipt
}

export async function contend<T>(
  { database, context, receipt }: Contender,
  step: () => Promise<T>,
): Promise<T | Answer> {
  const giveUpAt = Date.now() + Math.min(spareTime(context), MAX_RETRY_TIME)
  for (let tries = 1, created = false; ; tries++) {
    const began = Date.now()
    const revision = receipt?.revision
    try {
      return await step()
    } catch (error) {
      if (!created && failedWith(error, 'no-collection')) {
        await createCollection(database)
        created = true
        continue
      }
      const conflict = failedWith(error, 'conflict')
      const pause = conflict ? pauseAfter(tries, Date.now() - began, giveUpAt - Date.now()) : undefined
      if (pause) await sleep(pause)
      // The failure may be a twin's doing, or a commit that landed and lost its reply.
      const stored = await receipt?.lookUp()
      if (stored) return stored
      if (receipt?.revision !== revision) continue
      if (!conflict) throw error
      if (pause === undefined) return { status: 'pending' }
    }
  }
}

/**
 * A rival holds its lock for about as long as our try took, so the pause grows from that.
 * Returns nothing when another try may not fit: one that the platform kills keeps its locks for 30 s.
 */
function pauseAfter(tries: number, took: number, timeLeft: number): number | undefined {
  const range = Math.min(Math.max(took, MIN_PAUSE_RANGE) * 2 ** (tries - 1), MAX_PAUSE_RANGE)
  const pause = Math.random() * range
  return pause + took < timeLeft ? pause : undefined
}

/** Frees the locks early. It fails when the transaction has ended already, and one that it misses expires. */
export const abandon = (transaction: SdkTransaction): Promise<unknown> => transaction.rollback().catch(() => {})

/** Even a single write goes through here: a plain one would wait 30 s behind a killed twin's lock. */
export async function atomically<T>(database: Database, step: (transaction: SdkTransaction) => Promise<T>): Promise<T> {
  const transaction = await own('start a transaction', database.startTransaction())
  try {
    const result = await step(transaction)
    await own('confirm the commit', transaction.commit())
    return result
  } catch (error) {
    await abandon(transaction)
    throw error
  }
}
