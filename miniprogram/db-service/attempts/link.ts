import type { Host } from '../host/host'
import { HASTE, ROUNDS_TO_OPEN, isCloudFailure, isLinkFailure, probeDelay } from '../policy/breaker'
import { EARNED_PER_CALL, PRICE, budgetDelay, charge } from '../policy/budget'
import type { Report } from '../transport/send'
import { MAX_NAMES, remember } from '../values/collections'
import type { Destination, Reason } from './types'

/** One answer wakes this many held calls, and each of their answers as many more. */
const WOKEN_PER_ANSWER = 9

/** What protects one environment, or the target of one task: every send passes its breaker and its budget. */
export interface Link {
  isOpen(): boolean
  /** How long a send must still wait. A free one is not charged to the budget. */
  waitFor(reason: Reason, isFree: boolean): number
  /** Notes a send. The returned function takes its report, and whether that is the call's answer. */
  depart(reason: Reason, isFree: boolean): (report: Report, wins: boolean) => void
  /** Calls that are held back or overdue. Each is a function that makes it look again. */
  held: Set<() => void>
  /** An answer has shown that the link works. */
  wakeHeld(): void
}

function createLink(host: Host): Link {
  const held = new Set<() => void>()
  let rounds = 0
  let probedAt = 0
  let pause = 0
  let fullAt = 0

  const isOpen = () => rounds >= ROUNDS_TO_OPEN
  const isCharged = (reason: Reason, isFree: boolean) =>
    (reason === 'retry' || reason === 'hedge') && !isFree && !isOpen()
  const pay = (amount: number) => (fullAt = charge(fullAt, host.now(), amount))
  function rest(): void {
    probedAt = host.now()
    pause = probeDelay(rounds, host.random())
  }

  return {
    held,
    isOpen,
    waitFor(reason, isFree) {
      // The distance, so that a clock that was set back does not stop the probes.
      if (isOpen() && reason !== 'ask') return pause / (held.size ? HASTE : 1) - Math.abs(host.now() - probedAt)
      return isCharged(reason, isFree) ? budgetDelay(pay(0), host.now(), reason === 'hedge') : 0
    },
    depart(reason, isFree) {
      const round = rounds
      const price = isCharged(reason, isFree) ? PRICE : 0
      pay(reason === 'first' ? -EARNED_PER_CALL : price)
      if (isOpen() && reason !== 'ask') rest()
      return (report, wins) => {
        if (wins && price) pay(-price)
        if (report.type === 'failure' && isCloudFailure(report.failure)) {
          if (round === rounds && ++rounds === ROUNDS_TO_OPEN) rest()
        } else if (report.type !== 'failure' || !isLinkFailure(report.failure)) rounds = 0
      }
    },
    wakeHeld() {
      if (held.size) for (const wake of [...held].slice(0, WOKEN_PER_ANSWER)) wake()
    },
  }
}

export type LinkOf = (destination: Destination) => Link

/** One client's links. */
export function createLinks(host: Host): LinkOf {
  const byEnv = new Map<string | undefined, Link>()
  const byTask = new Map<string, Link>()
  const create = () => createLink(host)
  return ({ env, name, isTask }) => (isTask ? remember(byTask, name, create, MAX_NAMES) : remember(byEnv, env, create))
}
