import { PROBING, ROUNDS_TO_OPEN, isCloudFailure, isLinkFailure, probeDelay } from './breaker'
import { EARNED_PER_CALL, PRICE, budgetDelay, charge } from './budget'
import type { Host } from './host'
import { ASK, FIRST, HEDGE, RETRY, type Reason } from './schedule'
import type { Report } from './transport'

/** What protects one environment, or the target of one task: every send passes its breaker and its budget. */
export interface Link {
  isOpen: () => boolean
  /** How long a send must still wait. An `exempt` one is not charged to the budget. */
  waitFor(reason: Reason, exempt?: boolean): number
  /** Notes a send. The returned function takes its report, and whether that is the call's answer. */
  depart(reason: Reason, exempt?: boolean): (report: Report, wins: unknown) => void
  /** Calls that are held back, oldest first. Each is a function that makes it look again. */
  held: Set<() => void>
}

export function createLink(host: Host): Link {
  /** Failures in a row. Sends that were in the air together count once, so a blip under a burst is one failure. */
  let rounds = 0
  let probeAt = 0
  let fullAt = 0

  const isOpen = () => rounds >= ROUNDS_TO_OPEN
  const isCharged = (reason: Reason, exempt?: boolean) => reason >= RETRY && !exempt && !isOpen()
  const pay = (amount: number) => (fullAt = charge(fullAt, host.time(), amount))
  const pause = () => (probeAt = host.time() + probeDelay(rounds, host.dice()))

  return {
    held: new Set(),
    isOpen,
    waitFor(reason, exempt) {
      const now = host.time()
      // A longer wait than any pause means that the clock was set back.
      const isPaused = isOpen() && reason !== ASK && probeAt - now <= PROBING.maxDelay
      return isPaused ? probeAt - now : isCharged(reason, exempt) ? budgetDelay(pay(0), now, reason === HEDGE) : 0
    },
    depart(reason, exempt) {
      const round = rounds
      const price = isCharged(reason, exempt) ? PRICE : 0
      pay(reason === FIRST ? -EARNED_PER_CALL : price)
      if (isOpen() && reason !== ASK) pause()
      return ({ fault }, wins) => {
        if (wins && price) pay(-price)
        if (!fault || !(isCloudFailure(fault) || isLinkFailure(fault))) rounds = 0
        else if (isCloudFailure(fault) && round === rounds && ++rounds === ROUNDS_TO_OPEN) pause()
      }
    },
  }
}
