import type { Cursor, Listing } from '../miniprogram/shop'
import { db, rowsOf } from './database'

const PAGE_SIZE = 10
const _ = db.command

function olderThan(cursor: unknown) {
  const { _id, createdAt } = cursor as Partial<Cursor>
  if (typeof _id !== 'string' || typeof createdAt !== 'number')
    throw new TypeError('`after` must be the `next` of an earlier page.')
  return _.or([{ createdAt: _.lt(createdAt) }, { createdAt, _id: _.lt(_id) }])
}

/** One page of the rows that meet every condition, newest first. */
export async function readPage<Row extends Cursor>(
  collection: string,
  conditions: object[],
  after: unknown,
): Promise<Listing<Row>> {
  const all = after ? [...conditions, olderThan(after)] : conditions
  const matching = db.collection(collection).where(all.length ? _.and(all) : {})
  // One row more than a page tells whether another page follows.
  const found = await rowsOf<Row>(
    matching
      .orderBy('createdAt', 'desc')
      .orderBy('_id', 'desc')
      .limit(PAGE_SIZE + 1),
  )
  const last = found.length > PAGE_SIZE && found[PAGE_SIZE - 1]
  return { rows: found.slice(0, PAGE_SIZE), next: last ? { _id: last._id, createdAt: last.createdAt } : null }
}
