/** Removes expired receipts. The cloud database has no TTL index that the SDK can make. */
import { ownStep } from '../db-failure'
import { TimeLimit } from '../invocation'
import { checkCloud } from '../options'
import { COLLECTION, find } from './collection'
import { openDatabase, type Cloud } from '../sdk'
import { MAX_PAGE } from '../transaction/requests'

export interface SweepResult {
  removed: number
  /** False when time ran out first. The next run carries on. */
  done: boolean
}

/**
 * Removes receipts older than seven days. Call it from a timer function and pass on `context`: it starts batches for
 * half of the function's time limit, which without `context` is taken to be 3 s.
 */
export async function sweepReceipts(cloud: Cloud, context?: unknown): Promise<SweepResult> {
  checkCloud(cloud)
  const database = openDatabase(cloud)
  const { command } = database
  const now = new Date()
  const stopAt = now.getTime() + new TimeLimit(context).spare
  const expired = (_id: object) => database.collection(COLLECTION).where({ _id, expiresAt: command.lt(now) })

  // Walking in `_id` order uses the one index that every collection has, and passes each live receipt once.
  let cursor = ''
  let removed = 0
  do {
    const next = expired(command.gt(cursor)).orderBy('_id', 'asc').field({ _id: true }).limit(MAX_PAGE)
    const batch = await find<{ _id: string }>(next)
    const last = batch[batch.length - 1]?._id
    if (last === undefined) return { removed, done: true }
    // `remove` ignores `limit`, so a range of ids bounds it.
    const { stats } = await ownStep('remove receipts', expired(command.gt(cursor).and(command.lte(last))).remove())
    removed += stats.removed
    if (batch.length < MAX_PAGE) return { removed, done: true }
    cursor = last
  } while (Date.now() < stopAt)
  return { removed, done: false }
}
