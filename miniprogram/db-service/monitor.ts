import type { Failure } from './errors'
import type { Config, DbEvent, FunctionStats } from './types'
import { merge, remember, safely } from './util'

/** Enough for a 99th percentile. */
const KEPT_WAITS = 500

interface Tally extends Pick<FunctionStats, 'calls' | 'sends' | 'failures'> {
  waits: number[]
}

type Emit = (
  type: DbEvent['type'],
  name: string,
  attempt: number,
  elapsed: number,
  failure?: Failure | false,
  delay?: number,
) => void

/** Events and statistics. Neither ever holds data or results. */
export interface Monitor {
  emit: Emit
  /** Counts a call that has ended, and emits that. */
  end: Emit
  tally(name: string): Tally
  summarise: () => Record<string, FunctionStats>
}

export function createMonitor(settings: Config): Monitor {
  const tallies = new Map<string, Tally>()
  const tally = (name: string) =>
    remember(tallies, name, (): Tally => ({ calls: 0, sends: 0, failures: {}, waits: [] }))
  const emit: Emit = (type, name, attempt, elapsed, failure, delay) =>
    void safely(settings.onEvent, { type, name, attempt, delay, code: failure ? failure.code : undefined, elapsed })

  return {
    emit,
    tally,
    end(type, name, attempt, elapsed, failure) {
      const own = tally(name)
      own.waits[own.calls++ % KEPT_WAITS] = elapsed
      if (failure) own.failures[failure.code] = (own.failures[failure.code] || 0) + 1
      emit(type, name, attempt, elapsed, failure)
    },
    summarise() {
      const stats: Record<string, FunctionStats> = {}
      for (const [name, { calls, sends, failures, waits }] of tallies) {
        const sorted = [...waits].sort((a, b) => a - b)
        const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1] || 0
        stats[name] = { calls, sends, failures: merge(failures), p50: at(0.5), p95: at(0.95), p99: at(0.99) }
      }
      return stats
    },
  }
}
