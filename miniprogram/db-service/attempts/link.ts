import type { Host } from '../host/host'
import { EARNED_PER_CALL, PRICE, budgetDelay, charge } from '../policy/budget'
import type { Report } from '../transport/send'
import { MAX_NAMES, remember } from '../values/collections'
import { createCircuit, type Circuit } from './circuit'
import type { Destination, Reason } from './types'

/** One answer wakes this many held calls, and each of their answers as many more. */
const WOKEN_PER_ANSWER = 9

/** What protects one environment, or the target of one task: every send passes its breaker and its budget. */
export interface Link {
  circuit: Circuit
  /** How long a send to a function must still wait. A free one is not charged to the budget. */
  waitFor(name: string, reason: Reason, isFree: boolean): number
  /** Notes a send. The returned function takes its report, and whether that is the call's answer. */
  depart(name: string, reason: Reason, isFree: boolean): (report: Report, wins: boolean) => void
  /** Calls that are held back or overdue. Each is a function that makes it look again. */
  held: Set<() => void>
  /** An answer has shown that the link works. */
  wakeHeld(): void
}

function createLink(host: Host): Link {
  const circuit = createCircuit(host)
  const held = new Set<() => void>()
  let fullAt = 0

  const isCharged = (reason: Reason, isFree: boolean) => (reason === 'retry' || reason === 'hedge') && !isFree
  const pay = (amount: number) => (fullAt = charge(fullAt, host.now(), amount))

  return {
    circuit,
    held,
    waitFor(name, reason, isFree) {
      if (circuit.holds(name) && reason !== 'ask') return circuit.untilProbe(held.size > 0)
      return isCharged(reason, isFree) ? budgetDelay(pay(0), host.now(), reason === 'hedge') : 0
    },
    depart(name, reason, isFree) {
      const price = isCharged(reason, isFree) && !circuit.holds(name) ? PRICE : 0
      pay(reason === 'first' ? -EARNED_PER_CALL : price)
      if (circuit.isOpen() && reason !== 'ask') circuit.noteProbe()
      const tellCircuit = circuit.depart(name)
      return (report, wins) => {
        if (wins && price) pay(-price)
        tellCircuit(report)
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

  /** Task names can be made from data, so the oldest links are forgotten, but never one whose target is failing. */
  function createForTask(): Link {
    for (const [name, link] of byTask) {
      if (byTask.size < MAX_NAMES) break
      if (!link.circuit.isTroubled()) byTask.delete(name)
    }
    return create()
  }

  return ({ env, name, isTask }) => (isTask ? remember(byTask, name, createForTask) : remember(byEnv, env, create))
}
