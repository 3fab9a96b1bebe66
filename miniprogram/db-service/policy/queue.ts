/** What the queue does about a write that failed. Nobody is waiting for it, so it spares calls and not time. */
import { hasCode, isPassing, type Failure } from '../errors/failure'
import { backoff } from './backoff'

/** A write that keeps crashing its function must not hold up those behind it. */
export const MAX_STRIKES = 3
const FUNCTION_TIME_LIMIT = -504003
/** The cap makes about 130 tries in a day that never gets through. */
const PAUSES = { baseDelay: 1500, maxDelay: 15 * 60_000 }
/** Below 1, so that a pause stays well under the time for which the trouble has lasted. */
const DOUBLINGS_PER_SETBACK = 0.6

/** `retry` and `strike` keep its place with backoff, and `pause` until something changes. */
export function afterQueueFailure(failure: Failure): 'retry' | 'strike' | 'pause' | 'give-up' {
  if (failure.code === 'FUNCTION_ERROR' || failure.errCode === FUNCTION_TIME_LIMIT) return 'strike'
  const isUninitialised = failure.code === 'CONFIG' && /init first/.test(failure.detail ?? '')
  if (isPassing(failure) || isUninitialised || failure.code === 'CANCELLED') return 'retry'
  return hasCode(failure, 'PERMISSION', 'QUOTA') ? 'pause' : 'give-up'
}

export const queuePause = (setbacks: number, dice: number): number =>
  backoff(setbacks * DOUBLINGS_PER_SETBACK, PAUSES, dice)
