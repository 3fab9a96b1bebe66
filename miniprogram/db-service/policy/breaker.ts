/** When to stop sending to a failing cloud, and how often to look whether it is back. */
import { hasCode, type Failure } from '../errors/failure'

/** Rounds of failure in a row. A blip under a burst of calls is one round. */
export const ROUNDS_TO_OPEN = 3
/** With this many functions failing it is the environment that is down, and one round is enough to hold each. */
const FUNCTIONS_IN_OUTAGE = 3

/**
 * The pauses before each probe for one waiting call, of which the last repeats. Half of a pause is the usual wait after
 * the cloud is back. The early ones are longer, to make up to the cloud for the quick rounds that opened the breaker.
 */
const PAUSES = [9000, 9000, 7000, 5000]
/** When several calls wait, each probe serves them all. */
const PROBE_FOR_MANY = 2200
/** Phones that failed together drift apart by this part of a pause, either way. */
const JITTER = 0.1

/** Whether a function is held, after `rounds` of its own, while `failing` functions have failed since any answered. */
export const isHeld = (rounds: number, failing: number): boolean =>
  rounds >= (failing >= FUNCTIONS_IN_OUTAGE ? 1 : ROUNDS_TO_OPEN)

/** The pause after `probes` probes. */
export function probePause(probes: number, areManyWaiting: boolean, dice: number): number {
  const alone = PAUSES[Math.min(probes, PAUSES.length - 1)]!
  return (areManyWaiting ? PROBE_FOR_MANY : alone) * (1 + JITTER * (2 * dice - 1))
}

/** Time limits that the cloud reports of itself. The SDK's may be the link's, and -504003 is one slow function's. */
const CLOUD_TIMEOUTS = [-501002, -502011, -601008, 504]

/** What a failure says of the cloud. A refusal, like an answer, shows that it is up. */
export function cloudStateOf(failure: Failure): 'down' | 'up' | 'unknown' {
  if (failure.code === 'UNAVAILABLE' || CLOUD_TIMEOUTS.includes(failure.errCode ?? 0)) return 'down'
  return hasCode(failure, 'NETWORK', 'TIMEOUT', 'CANCELLED') ? 'unknown' : 'up'
}
