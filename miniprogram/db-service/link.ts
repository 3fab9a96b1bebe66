import { HASTE, ROUNDS_TO_OPEN, isCloudFailure, isLinkFailure, probeDelay } from './breaker'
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
  /** Calls that are held back or overdue, which an answer to another may set going. Each is a function that makes it look again. */
  held: Set<() => void>
}

export function createLink(host: Host): Link {
  const held = new Set<() => void>()
  let rounds = 0
  let probedAt = 0
  let pause = 0
  let fullAt = 0

  const isOpen = () => rounds >= ROUNDS_TO_OPEN
  const isCharged = (reason: Reason, exempt?: boolean) => reason >= RETRY && !exempt && !isOpen()
  const pay = (amount: number) => (fullAt = charge(fullAt, host.time(), amount))
  function rest(): void {
    probedAt = host.time()
    pause = probeDelay(rounds, host.dice())
  }

  return {
    held,
    isOpen,
    waitFor(reason, exempt) {
      // The distance, so that a clock that was set back does not stop the probes.
      if (isOpen() && reason !== ASK) return pause / (held.size ? HASTE : 1) - Math.abs(host.time() - probedAt)
      return isCharged(reason, exempt) ? budgetDelay(pay(0), host.time(), reason === HEDGE) : 0
    },
    depart(reason, exempt) {
      const round = rounds
      const price = isCharged(reason, exempt) ? PRICE : 0
      pay(reason === FIRST ? -EARNED_PER_CALL : price)
      if (isOpen() && reason !== ASK) rest()
      return ({ fault }, wins) => {
        if (wins && price) pay(-price)
        if (fault && isCloudFailure(fault)) {
          if (round === rounds && ++rounds === ROUNDS_TO_OPEN) rest()
        } else if (!fault || !isLinkFailure(fault)) rounds = 0
      }
    },
  }
}
