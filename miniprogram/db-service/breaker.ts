import type { Host } from './host'

/** One more than a call's own retries can cause, so that no single call opens the breaker. */
const ROUNDS_TO_OPEN = 5
/** The wait between probes grows from the first of these to the second: load on the cloud against time to recover. */
const FIRST_PAUSE = 1500
const LONGEST_PAUSE = 4000

export interface Breaker {
  /** Failures in a row. Sends that were in the air together count once, so a blip under a burst is one failure. */
  round: number
  isOpen: () => boolean
  /** How long until a send may go. */
  delay(): number
  /** Notes a send. While the breaker is open, that is a probe. */
  pass(): void
  /** Notes that the cloud failed a send made in `round`. */
  fail(round: number): void
  /** Notes that the cloud answered, be it with a refusal. */
  succeed(): void
}

export function createBreaker(host: Host): Breaker {
  let probeAt = 0

  function pause(): void {
    const longest = Math.min(LONGEST_PAUSE, FIRST_PAUSE * 1.5 ** (breaker.round - ROUNDS_TO_OPEN))
    probeAt = host.now() + longest * (0.75 + host.random() / 2)
  }

  const breaker: Breaker = {
    round: 0,
    isOpen: () => breaker.round >= ROUNDS_TO_OPEN,
    delay() {
      const delay = breaker.isOpen() ? Math.floor(probeAt - host.now()) : 0
      // Longer than any pause means that the clock was set back.
      return delay > 2 * LONGEST_PAUSE ? 0 : delay
    },
    pass: () => void (breaker.isOpen() && pause()),
    fail(round) {
      if (round === breaker.round && ++breaker.round === ROUNDS_TO_OPEN) pause()
    },
    succeed: () => void (breaker.round = 0),
  }
  return breaker
}
