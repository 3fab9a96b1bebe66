/** Tells the database's failures apart. The SDK drops most wire codes, so their texts have to be read. */
import { messageOf, sleep } from './values'

export type FailureKind =
  /** Another transaction holds or has changed the document. Nothing was written. */
  | 'conflict'
  /** The link or the database failed, and a write may have landed. */
  | 'lost'
  | 'no-collection'
  /** The same request would fail again: a missing document, a duplicate id, a bad operator. */
  | 'refused'

const COLLECTION_NOT_EXIST = -502005
/** System error (also every socket error and unmapped code), timeout, and the two rate limits. */
const PLATFORM_FAILURES = [-501001, -501002, -501003, -501004]

export function kindOf(error: unknown): FailureKind {
  const { errCode, code } = Object(error) as { errCode?: number; code?: unknown }
  // Start and commit keep the wire code and have no errCode.
  if (code === 'DATABASE_TRANSACTION_CONFLICT') return 'conflict'
  if (errCode === COLLECTION_NOT_EXIST) return 'no-collection'
  const text = messageOf(error)
  // These two quote a document's id, which is the user's text, so they are ruled out before any other is sought.
  if (errCode === -1 || /E11000|duplicate ?(key|write)/i.test(text)) return 'refused'
  if (!errCode && !code) return 'refused'
  if (/Transaction ?(Conflict|Busy)|WriteConflict/.test(text)) return 'conflict'
  if (PLATFORM_FAILURES.includes(errCode!) || /TransactionNotExist|FailedOperation\.Timeout/.test(text)) return 'lost'
  return 'refused'
}

export const isTransient = (error: unknown): boolean => ['conflict', 'lost'].includes(kindOf(error))

/** A failure that is the database's and not the handler's, so it is never reported as a crash. */
export class DbFailure extends Error {
  readonly kind: FailureKind

  constructor(step: string, cause: unknown) {
    super(`wx-db-service could not ${step}: ${messageOf(cause)}`)
    this.kind = kindOf(cause)
  }
}

/** Another call changed something that this try depends on. `what` completes "another call changed …". */
export class Overtaken extends DbFailure {
  override readonly kind = 'conflict'

  constructor(what: string) {
    super('commit', `another call changed ${what}`)
  }
}

/** Awaits one of the server half's own requests. `step` completes "could not …". */
export function own<T>(step: string, request: Promise<T>): Promise<T> {
  return request.catch((error: unknown) => {
    throw new DbFailure(step, error)
  })
}

/** Tries and pause for the steps that a later send cannot take over at no cost. */
const TRIES = 3
const PAUSE = 50

export async function insist<T>(step: string, request: () => Promise<T>): Promise<T> {
  for (let tries = 1; tries < TRIES; tries++) {
    try {
      return await request()
    } catch {
      await sleep(PAUSE * tries)
    }
  }
  return own(step, request())
}

export const failedWith = (error: unknown, kind: FailureKind): boolean =>
  error instanceof DbFailure && error.kind === kind
