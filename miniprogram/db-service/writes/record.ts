/** A token write as it is stored, and as the app sees it. */
import type { ErrorCode, Outcome } from '../errors/failure'
import { MAX_NAMED_CALLS, type KeyOwner } from '../protocol/wire'
import type { FinalReply } from '../transport/send'
import { jsonCopy } from '../values/copy'
import type { Data, Untyped } from '../values/guards'

/** Receipts are kept for seven days, so for an older write a missing one proves nothing. */
export const PROVABLE_FOR = 6 * 24 * 3600_000

export type WriteStatus = 'queued' | 'sending' | Outcome

export interface WriteError {
  code: ErrorCode
  outcome: Outcome
  userMessage: string
  businessCode?: string | number
}

/** Plain data, fit for `setData`. */
export interface PendingWrite {
  id: string
  name: string
  /** Missing after a relaunch if it could not be stored. */
  data: Untyped
  lock?: string
  status: WriteStatus
  createdAt: number
  result?: Untyped
  error?: WriteError
}

/** Whose writes, and where. */
export interface Owner {
  /** The environment, cloud and build of the client that made them. */
  readonly home: string
  /** `''` for none. */
  readonly account: string
}

export interface Queueing {
  expiresAt: number
  /** A send has left, and may have run. It is stored from the start, so that setting it needs no more room. */
  wasSent: boolean
  /** Crashes and function time limits so far. */
  strikes: number
  /** The default client queued it, so that client's settings apply after a relaunch too. */
  isOfDefaultClient: boolean
}

/** Version 1. Every later release must open it. */
export interface WriteRecord {
  readonly id: string
  /** Its place in the list, which no clock decides. */
  order: number
  home: string
  account: string
  /** It passed to the account of one client, while others may still have none and repeat it. */
  guardsNoAccount?: boolean
  env?: string
  readonly name: string
  /** As JSON gives it to the function. */
  data?: Data
  /** The fields of `data` that routers need. They stay when `data` is left out. */
  readonly route: Data
  /** A hash of the data's identity. */
  readonly digest: string
  readonly lock?: string
  invalidates?: readonly string[]
  readonly createdAt: number

  /** Later calls for this intent take over the token. A write that no call may repeat has none. */
  readonly intent?: string
  token: string
  /** Set when the token is the app's own key. */
  readonly owner?: KeyOwner
  /** The 0.1.0 key that the token came from. */
  readonly inheritedKey?: string
  /** How many calls have been made for it. */
  calls: number
  /** No other write has come since, so the same call again is a retry and not a new wish. */
  isLatest?: boolean

  /** A write that is out is stored as it would be if the app were killed. */
  status: 'queued' | Outcome
  /** While it has a place in the queue. */
  queue?: Queueing
  result?: unknown
  /** With `unknown`, it means that asking again can tell no more. */
  error?: WriteError
  /** The answer that stands for its token, for a later call. */
  reply?: FinalReply
  /** Its caller had the answer, but on a page that was gone. */
  isParted?: boolean
  dismissedAt?: number
}

export type Queued = WriteRecord & { queue: Queueing }

/** Whether it keeps its intent from being placed again. */
export const guards = (write: WriteRecord): boolean => write.status !== 'not-applied'

/** Whether its outcome is still to be learned. */
export const isOpen = (write: WriteRecord): boolean => write.status === 'unknown' && !write.error

export const belongsTo = (write: Owner, owner: Owner): boolean =>
  write.home === owner.home && write.account === owner.account

/** Calls are numbered from 1. Beyond what a question can name, they go under the last id. */
export const callIdOf = (write: WriteRecord, call = write.calls): string =>
  `${write.id}.${Math.min(call, MAX_NAMED_CALLS)}`

export const callIdsOf = (write: WriteRecord): string[] =>
  Array.from({ length: Math.min(write.calls, MAX_NAMED_CALLS) }, (_, index) => callIdOf(write, index + 1))

export function toPendingWrite(write: WriteRecord, status: WriteStatus): PendingWrite {
  const { id, name, data, lock, createdAt, result, error } = write
  return jsonCopy({ id, name, data, lock, status, createdAt, result, error })
}
