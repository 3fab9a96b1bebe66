import type { Failure } from './errors'
import type { Config, DbEvent, FunctionStats } from './types'
import { merge, remember, safely } from './util'

/** Enough for a 99th percentile. */
const KEPT_WAITS = 500

interface Tally {
  /** Calls that have ended, and sends made. */
  ended: number
  made: number
  byCode: FunctionStats['failures']
  waits: number[]
}

/** Events and statistics. Neither ever holds data or results. */
export interface Monitor {
  emit(type: DbEvent['type'], name: string, attempt: number, elapsed: number, failure?: Failure, delay?: number): void
  /** Counts a call that has ended. */
  count(name: string, waited: number, failure?: Failure): void
  tally(name: string): Tally
  summarise: () => Record<string, FunctionStats>
}

export function createMonitor(settings: Config): Monitor {
  const tallies = new Map<string, Tally>()
  const tally = (name: string) => remember(tallies, name, (): Tally => ({ ended: 0, made: 0, byCode: {}, waits: [] }))

  return {
    tally,
    emit: (type, name, attempt, elapsed, failure, delay) =>
      settings.onEvent &&
      safely(settings.onEvent, { type, name, attempt, delay, code: failure && failure.code, elapsed }),
    count(name, waited, failure) {
      const own = tally(name)
      own.waits[own.ended++ % KEPT_WAITS] = waited
      if (failure) own.byCode[failure.code] = (own.byCode[failure.code] || 0) + 1
    },
    summarise() {
      const stats: Record<string, FunctionStats> = {}
      tallies.forEach(({ ended, made, byCode, waits }, name) => {
        const sorted = [...waits].sort((a, b) => a - b)
        const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] || 0
        stats[name] = { calls: ended, sends: made, failures: merge(byCode), p50: at(0.5), p95: at(0.95), p99: at(0.99) }
      })
      return stats
    },
  }
}
