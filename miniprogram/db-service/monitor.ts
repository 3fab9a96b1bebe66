import { safely } from './host'
import { remember } from './recent'
import type { Config, DbEvent, ErrorCode, FunctionStats } from './types'

/** Enough for a 99th percentile. */
const KEPT_WAITS = 500

interface Tally extends Pick<FunctionStats, 'calls' | 'sends' | 'failures'> {
  waits: number[]
}

/** Events and statistics. Neither ever holds data or results. */
export interface Monitor {
  emit(event: DbEvent): void
  countSend(name: string): void
  countCall(name: string, waited: number, failure?: ErrorCode): void
  getStats: () => Record<string, FunctionStats>
}

export function createMonitor(config: () => Config): Monitor {
  const tallies = new Map<string, Tally>()
  const createTally = (): Tally => ({ calls: 0, sends: 0, failures: {}, waits: [] })

  return {
    emit(event) {
      const { onEvent } = config()
      if (onEvent) safely(onEvent, event)
    },
    countSend: (name) => void remember(tallies, name, createTally).sends++,
    countCall(name, waited, failure) {
      const tally = remember(tallies, name, createTally)
      tally.waits[tally.calls++ % KEPT_WAITS] = waited
      if (failure) tally.failures[failure] = (tally.failures[failure] || 0) + 1
    },
    getStats() {
      const stats: Record<string, FunctionStats> = {}
      for (const [name, { calls, sends, failures, waits }] of tallies) {
        const sorted = [...waits].sort((a, b) => a - b)
        const at = (percent: number) => sorted[Math.ceil((percent * sorted.length) / 100) - 1] || 0
        stats[name] = { calls, sends, failures: Object.assign({}, failures), p50: at(50), p95: at(95), p99: at(99) }
      }
      return stats
    },
  }
}
