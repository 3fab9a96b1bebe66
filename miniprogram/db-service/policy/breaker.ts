import { backoff } from './backoff'
import { hasCode, type Failure } from '../errors/failure'

/** Rounds of failure in a row. Sends that were in the air together count once, so a blip under a burst is one round. */
export const ROUNDS_TO_OPEN = 3
/**
 * The wait between probes, which trades load on a failing cloud against the time to notice that it is back. It fits in
 * a read's deadline.
 */
const PROBING = { baseDelay: 8000, maxDelay: 14_000 }
/** Probes go this many times as often when several calls wait, since each then serves them all. */
export const HASTE = 7.5

/** Jittered between 70% and 100%. */
export const probeDelay = (rounds: number, dice: number): number =>
  backoff(rounds - ROUNDS_TO_OPEN, PROBING, 0.4 + 0.6 * dice)

/** Whether a failure is the cloud's own. The SDK's timeouts may be the link's, and -504003 is one slow function's. */
export const isCloudFailure = ({ code, errCode }: Failure): boolean =>
  code === 'UNAVAILABLE' || [-501002, -502011, -601008, 504].includes(errCode!)

/** Whether a failure says nothing of the cloud. A refusal, like an answer, shows that it is up. */
export const isLinkFailure = (failure: Failure): boolean => hasCode(failure, 'NETWORK', 'TIMEOUT', 'CANCELLED')
