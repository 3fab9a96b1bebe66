import { backoff } from './backoff'
import type { Failure } from './errors'

/** Rounds of failure in a row. One more than a call's own retries can cause, so that no single call opens it. */
export const ROUNDS_TO_OPEN = 5
/** The wait between probes trades load on a failing cloud against the time to notice that it is back. */
export const PROBING = { baseDelay: 2000, maxDelay: 5000 }

export const probeDelay = (rounds: number, dice: number): number => backoff(rounds - ROUNDS_TO_OPEN, PROBING, dice)

/** Whether a failure is the cloud's own. The SDK's -4xxxxx timeouts, like ours, may be the link's. */
export const isCloudFailure = ({ code, errCode }: Failure): boolean =>
  code === 'UNAVAILABLE' || (code === 'TIMEOUT' && (errCode! < -500000 || errCode === 504))

/** Whether a failure says nothing of the cloud. A refusal, like an answer, shows that it is up. */
export const isLinkFailure = ({ code }: Failure): boolean => /NETWORK|TIMEOUT|CANCELLED/.test(code)
