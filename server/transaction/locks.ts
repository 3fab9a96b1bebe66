/**
 * Reads take no lock, so two transactions could each find a slot free and both fill it. Each therefore also writes a
 * document named after what it looked for, and the second to do so conflicts.
 */
import { randomBytes } from 'crypto'
import { canonical } from '../../miniprogram/db-service/protocol/wire'
import { COLLECTION } from '../receipts/collection'
import { digest, isObject } from '../values'
import { fieldsRead, matches, overlap } from './conditions'
import { decode, type Doc } from './ejson'
import { INSERT, MODIFY, replacing } from './requests'
import type { Transaction } from './transaction'
import type { Change } from './workspace'

/** A query that the handler made. `own` is what it changed itself, as a `where().update()` does. */
export interface Check {
  collection: string
  query?: string
  own: Change[]
}

/** A lock's document matters only to the transactions that are open when it is written. */
const LOCK_RETENTION = 3600_000
const LOCK_VERSION = 1
/** Each lock is an operation. Past this many for one query, only those that its inserts fall under are taken. */
const MAX_LOCKS_A_QUERY = 24
/** Bounds the work on a condition with long lists. A list that would pass it is left out, which widens the lock. */
const MAX_ALTERNATIVES = 10_000

export function takeLock(transaction: Transaction, name: string): Promise<unknown> {
  const expiresAt = { $date: { $numberLong: String(Date.now() + LOCK_RETENTION) } }
  // A write that changes nothing takes no lock, hence the random value.
  const data = JSON.stringify({ v: LOCK_VERSION, state: 'lock', owner: randomBytes(8).toString('hex'), expiresAt })
  return transaction.sendForServer('take a lock', MODIFY, replacing(COLLECTION, `lock-${digest(name)}`, data))
}

/** The names of the locks for the queries whose result these changes could alter. */
export function locksFor(checks: Check[], changes: Change[]): string[] {
  const names = checks.flatMap(({ collection, query, own }) => {
    const condition = decode(query)
    const read = fieldsRead(condition)
    const others = changes.filter((one) => one.request.params.collectionName === collection && !own.includes(one))
    const inserts = others.filter(({ request }) => request.action === INSERT)
    const isEdited = others.some((change) => !inserts.includes(change) && overlap(change.fields, read))
    if (!inserts.length && !isEdited) return []
    // The database itself keeps an id unique.
    let targets = alternativesOf(condition).filter((equalities) => !('_id' in equalities))
    // Only the equalities count: a rival's query may differ in the rest, as in `user: _.neq(me)`.
    const filled = targets.filter((target) => inserts.some((insert) => fallsUnder(target, insert)))
    if (!filled.length && !isEdited) return []
    // Where an update or a removal falls is not known, so it takes the whole collection's lock.
    if (targets.length > MAX_LOCKS_A_QUERY) targets = isEdited ? [{}, ...filled] : filled
    return targets.map((equalities) => canonical(JSON.parse(JSON.stringify([collection, equalities]))))
  })
  // In one order, so that of two rivals the first to take one takes all.
  return [...new Set(names)].sort()
}

function fallsUnder(equalities: Doc, insert: Change): boolean {
  try {
    return matches(JSON.stringify(equalities, asEjson), decode(insert.request.params.data![0]))
  } catch {
    return true
  }
}

function asEjson(this: Doc, key: string, value: unknown): unknown {
  return this[key] instanceof Date ? { $date: value } : value
}

/** The sets of field values, one of which every matching document has. `[{}]` when the condition names none. */
function alternativesOf(condition: Doc): Doc[] {
  return Object.entries(condition).map(alternativesFor).reduce(combined, [{}])
}

function alternativesFor([key, value]: [string, unknown]): Doc[] {
  if (key === '$and') return (value as Doc[]).map(alternativesOf).reduce(combined, [{}])
  if (key === '$or') return (value as Doc[]).flatMap(alternativesOf)
  if (key.startsWith('$')) return [{}]
  const values = isOperator(value) ? ('$eq' in value ? [value.$eq] : (value.$in ?? value.$all)) : [value]
  return Array.isArray(values) && !values.some(isOperator) ? values.map((item: unknown) => ({ [key]: item })) : [{}]
}

const isOperator = (value: unknown): value is Doc => isObject(value) && Object.keys(value).some((key) => key[0] === '$')

const combined = (left: Doc[], right: Doc[]): Doc[] =>
  left.length * right.length > MAX_ALTERNATIVES ? left : left.flatMap((a) => right.map((b) => ({ ...a, ...b })))
