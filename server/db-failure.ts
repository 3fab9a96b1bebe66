/** Tells the database's failures apart. The SDK drops most wire codes, so their texts have to be read. */
import { messageOf } from './values'
import { sleep } from './waiting'

export type FailureKind =
  /** Another transaction holds or has changed the document. Nothing was written. */
  | 'conflict'
  /** The link or the database failed, and a write may have landed. */
  | 'lost'
  | 'no-collection'
  | 'no-document'
  /** An `_id`, or a field with a unique index, is taken. */
  | 'duplicate'
  /** The transaction holds too much. */
  | 'limit'
  /** The same request would fail again for any other reason, such as a bad operator. */
  | 'refused'

const COLLECTION_NOT_EXIST = -502005
/** System error (also every socket error and unmapped code), timeout, and the rate limits. */
const PLATFORM_FAILURES = [-501001, -501002, -501003, -501004, -501024]
/**
 * Wire codes that would come again. Any other is taken to be transient, so that a handler never mistakes an
 * outage for a fact about its data.
 */
const LASTING_CODES = /INVAL+I+D|DENIED|EXIST|NOT_FOUND|REQUEST_FAILED|EXCEED_LIMIT|TOO_LARGE|^413$/

/** `error` is one of the SDK's, which has an `errCode`, or a reply from the wire, which has a `code`. */
export function kindOf(error: unknown): FailureKind {
  const { errCode, code } = Object(error) as { errCode?: number; code?: string | number }
  if (code === 'DATABASE_TRANSACTION_CONFLICT') return 'conflict'
  if (errCode === COLLECTION_NOT_EXIST || code === 'DATABASE_COLLECTION_NOT_EXIST') return 'no-collection'
  const text = messageOf(error)
  if (!errCode && !code) return 'refused'
  // These two quote a document's id, which is the user's text, so they are ruled out before any other is sought.
  if (errCode === -1) return /does not exist$/.test(text) ? 'no-document' : 'refused'
  if (code === 'DATABASE_DUPLICATE_WRITE' || /E11000|duplicate ?(key|write)/i.test(text)) return 'duplicate'
  if (/Transaction ?(Conflict|Busy)|WriteConflict/.test(text)) return 'conflict'
  if (code === 'DOCUMENT_NOT_FOUND' || /Document not found/i.test(text)) return 'no-document'
  if (/LimitExceeded.*transaction|Transaction ?TooLarge/i.test(text)) return 'limit'
  if (/TransactionNotExist|FailedOperation\.Timeout|InternalError/.test(text)) return 'lost'
  if (/\[InvalidParameter|ResourceExist/.test(text)) return 'refused'
  return (errCode ? PLATFORM_FAILURES.includes(errCode) : !LASTING_CODES.test(String(code))) ? 'lost' : 'refused'
}

export const isTransient = (error: unknown): boolean => ['conflict', 'lost'].includes(kindOf(error))

/** Whether a handler let one of the SDK's transient errors through. An app's own error may have any `code`. */
export const isSdkOutage = (error: unknown): boolean => 'errCode' in Object(error) && isTransient(error)

/** A failure that is the database's and not the handler's, so it is never reported as a crash. */
export class DbFailure extends Error {
  readonly kind: FailureKind
  /** Names the document that a conflict was over, where that is known. */
  document?: string

  constructor(step: string, cause: unknown, kind = kindOf(cause)) {
    super(`wx-db-service could not ${step}: ${messageOf(cause)}`)
    this.kind = kind
  }
}

/** Another call changed something that this try depends on. `what` completes "another call changed …". */
export class Overtaken extends DbFailure {
  constructor(what: string) {
    super('commit', `another call changed ${what}`, 'conflict')
  }
}

/** Awaits one of the server half's own requests. `step` completes "could not …". */
export function ownStep<T>(step: string, request: Promise<T>): Promise<T> {
  return request.catch((error: unknown) => {
    throw new DbFailure(step, error)
  })
}

const TRIES = 3
const PAUSE = 50

/** Like `ownStep`, with a few quick tries. It is for a step whose failure a later send could not simply make good. */
export async function insist<T>(step: string, request: () => Promise<T>): Promise<T> {
  for (let tries = 1; tries < TRIES; tries++) {
    try {
      return await request()
    } catch {
      await sleep(PAUSE * tries)
    }
  }
  return ownStep(step, request())
}

export const failedWith = (error: unknown, kind: FailureKind): boolean =>
  error instanceof DbFailure && error.kind === kind
