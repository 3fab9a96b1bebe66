import type { ErrorCode } from '../errors/failure'
import { MAX_NAMES, remember } from '../values/collections'

/** Enough for a 99th percentile. */
const KEPT_WAITS = 500

export interface FunctionStats {
  calls: number
  sends: number
  failures: Partial<Record<ErrorCode, number>>
  /** Waits in ms, over the latest 500 calls. */
  p50: number
  p95: number
  p99: number
}

interface Tally extends Pick<FunctionStats, 'calls' | 'sends' | 'failures'> {
  waits: number[]
}

export interface Stats {
  countSend(name: string): void
  countCall(name: string, waited: number, code?: ErrorCode): void
  summarise: () => Record<string, FunctionStats>
}

export function createStats(): Stats {
  const tallies = new Map<string, Tally>()
  const newTally = (): Tally => ({ calls: 0, sends: 0, failures: {}, waits: [] })
  const tallyOf = (name: string) => remember(tallies, name, newTally, MAX_NAMES)

  return {
    countSend: (name) => void tallyOf(name).sends++,
    countCall(name, waited, code) {
      const tally = tallyOf(name)
      tally.waits[tally.calls++ % KEPT_WAITS] = waited
      if (code) tally.failures[code] = (tally.failures[code] ?? 0) + 1
    },
    summarise() {
      const stats: Record<string, FunctionStats> = {}
      tallies.forEach(({ calls, sends, failures, waits }, name) => {
        const sorted = [...waits].sort((a, b) => a - b)
        const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] ?? 0
        stats[name] = { calls, sends, failures: { ...failures }, p50: at(0.5), p95: at(0.95), p99: at(0.99) }
      })
      return stats
    },
  }
}
