import { createBreaker } from './breaker'
import { createBudget } from './budget'
import { isCloudFailure } from './classify'
import type { Host } from './host'
import type { Reason } from './schedule'
import type { Report } from './transport'

/** One answer wakes this many held calls, and each of their answers as many more. */
const WOKEN_PER_ANSWER = 2

/** What protects one environment, or the target of one task: every send passes its breaker and budget. */
export interface Link {
  isOpen(): boolean
  /** How long a send must still wait. An `exempt` one is not charged to the budget. */
  delay(reason: Reason, exempt: boolean): number
  /** Notes a send. The returned function takes its report, and whether that report is the call's answer. */
  depart(reason: Reason, exempt: boolean): (report: Report, wins: boolean) => void
  /** Calls that are held back, oldest first. Each is a function that makes it look again. */
  held: Set<() => void>
  /** Lets held calls look again, after an answer. */
  release(all: boolean): void
}

export function createLink(host: Host): Link {
  const breaker = createBreaker(host)
  const budget = createBudget(host)
  const held = new Set<() => void>()
  const isCharged = (reason: Reason, exempt: boolean) =>
    (reason === 'retry' || reason === 'hedge') && !exempt && !breaker.isOpen()

  return {
    held,
    isOpen: breaker.isOpen,
    delay: (reason, exempt) =>
      reason === 'ask' ? 0 : isCharged(reason, exempt) ? budget.delay(reason === 'hedge') : breaker.delay(),
    depart(reason, exempt) {
      const { round } = breaker
      const charged = isCharged(reason, exempt)
      if (charged) budget.spend()
      if (reason === 'first') budget.earn()
      if (reason !== 'ask') breaker.pass()
      return ({ failure }, wins) => {
        if (wins && charged) budget.refund()
        if (failure && isCloudFailure(failure)) breaker.fail(round)
        else if (!failure || !/NETWORK|TIMEOUT|CANCELLED/.test(failure.code)) breaker.succeed()
      }
    },
    release(all) {
      const woken = []
      for (const wake of held) if (woken.push(wake) === WOKEN_PER_ANSWER && !all) break
      for (const wake of woken) wake()
    },
  }
}
