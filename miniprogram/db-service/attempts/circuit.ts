import type { Host } from '../host/host'
import { cloudStateOf, isHeld, probePause, ROUNDS_TO_OPEN } from '../policy/breaker'
import type { Report } from '../transport/send'

/** Failures older than this no longer describe the cloud, and forgetting them costs a few sends at most. */
const MEMORY = 5 * 60_000

/** The breaker of one environment, or of one task. It holds only functions that have failed, and they share its probes. */
export interface Circuit {
  /** Whether any function is held. */
  isOpen(): boolean
  holds(name: string): boolean
  /** Whether it has a recent failure to remember. */
  isTroubled(): boolean
  untilProbe(areManyWaiting: boolean): number
  /** Any send that leaves while it is open is a probe. */
  noteProbe(): void
  /** Notes a send. The returned function takes its report. */
  depart(name: string): (report: Report) => void
}

export function createCircuit(host: Host): Circuit {
  /** Rounds of failure since any function last answered: in all, and by function. */
  let allRounds = 0
  const rounds = new Map<string, number>()
  let isOpen = false
  let probes = 0
  let dice = 0
  /** When the latest probe left, or the latest round failed before it opened. */
  let triedAt = 0

  const roundsOf = (name: string) => rounds.get(name) ?? 0
  const holds = (name: string) => isOpen && isHeld(roundsOf(name), rounds.size)
  // The distance, so that a clock that was set back does not stop the probes.
  const sinceTried = () => Math.abs(host.now() - triedAt)

  function rest(probesMade: number): void {
    probes = probesMade
    dice = host.random()
    triedAt = host.now()
  }

  function close(): void {
    allRounds = 0
    rounds.clear()
    isOpen = false
  }

  return {
    isOpen: () => isOpen,
    holds,
    isTroubled: () => rounds.size > 0 && sinceTried() < MEMORY,
    untilProbe: (areManyWaiting) => probePause(probes, areManyWaiting, dice) - sinceTried(),
    noteProbe: () => rest(probes + 1),
    depart(name) {
      const allBefore = allRounds
      const ownBefore = roundsOf(name)
      return (report) => {
        const state = report.type === 'failure' ? cloudStateOf(report.failure) : 'up'
        if (state === 'up' && rounds.size) close()
        if (state !== 'down') return
        // Sends that were in the air together are one round.
        if (allRounds === allBefore) allRounds++
        if (roundsOf(name) === ownBefore) rounds.set(name, ownBefore + 1)
        if (isOpen) return
        isOpen = allRounds >= ROUNDS_TO_OPEN && isHeld(roundsOf(name), rounds.size)
        rest(0)
      }
    },
  }
}
