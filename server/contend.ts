/** Tries a step again while other transactions are in its way, and lets a stored receipt answer in its place. */
import { failedWith, own } from './db-failure'
import { timeAllowed } from './invocation'
import { createCollection } from './receipts/collection'
import type { Receipt } from './receipts/receipt'
import type { Database, SdkTransaction } from './sdk'
import { sleep } from './values'
import type { Answer } from './verdict'

/** Waiting in a function is billed, but each time that it is handed back to the phone costs a call. */
const MAX_RETRY_TIME = 6000
/** The rest of the time limit is left for a last try: one that the platform kills keeps its locks for 30 s. */
const RETRY_SHARE = 2 / 3
/** Bounds on the range that a pause is drawn from. Wider pauses waste fewer tries and leave a lock idle for longer. */
const MIN_PAUSE_RANGE = 20
const MAX_PAUSE_RANGE = 4000
/** Steep, since a second conflict means a crowd, whose wasted tries slow down the one that holds the lock. */
const PAUSE_GROWTH = 10
/** A call that has been sent before, and meets a conflict, has most likely met this many already. */
const RESEND_HEAD_START = 2

interface Contender {
  database: Database
  context: unknown
  receipt?: Receipt
}

export async function contend<T>(
  { database, context, receipt }: Contender,
  step: () => Promise<T>,
): Promise<T | Answer> {
  const giveUpAt = Date.now() + Math.min(timeAllowed(context) * RETRY_SHARE, MAX_RETRY_TIME)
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
      const conflicts = tries + (receipt?.isResend ? RESEND_HEAD_START : 0)
      const pause = conflict ? pauseAfter(conflicts, Date.now() - began, giveUpAt - Date.now()) : undefined
      if (conflict && pause === undefined && tries > 1) return { status: 'pending' }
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

/** A rival holds its lock for about as long as our try took. Returns nothing when another try may not fit. */
function pauseAfter(conflicts: number, took: number, timeLeft: number): number | undefined {
  const range = Math.min(Math.max(took, MIN_PAUSE_RANGE) * PAUSE_GROWTH ** (conflicts - 1), MAX_PAUSE_RANGE)
  return took < timeLeft ? Math.min(Math.random() * range, timeLeft - took) : undefined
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
