import type { DbEvent, TraceEvent } from '../telemetry/events'
import { createStats, type Stats } from '../telemetry/stats'
import { safely } from '../values/callbacks'
import type { Settings } from './settings'

const STEPS = ['start', 'join', 'held', 'send', 'reply']

/** One client's events and statistics. */
export interface Monitor extends Stats {
  isHeard(): boolean
  emit(event: TraceEvent): void
}

export function createMonitor(settings: Settings): Monitor {
  return {
    ...createStats(),
    isHeard: () => !!(settings.values.onEvent ?? settings.values.onTrace),
    emit(event) {
      safely(settings.values.onTrace, event)
      if (!STEPS.includes(event.type)) safely(settings.values.onEvent, event as DbEvent)
    },
  }
}
