import { play } from '../model/people'
import { healthy, lossy, type Operation } from '../model/scenarios'
import { atMost, type Goal, type Section, type Table } from '../report'

/** A phone makes about nine slow reads, and its first is copied up to three times. */
const MOST_CALLS_A_SLOW_READ = 1.38
/** How much longer the slowest reads may wait than with a function for each operation. */
const MOST_EXTRA_WAIT = 1.1

type Route = (operation: string) => Pick<Operation, 'name' | 'data'>

const layouts: Record<string, Route> = {
  'A function each': (name) => ({ name }),
  'One function, by `action`': (action) => ({ name: 'api', data: { action } }),
  'One function, by `type`': (type) => ({ name: 'api', data: { type } }),
  'One function, by `$url`': ($url) => ({ name: 'api', data: { $url } }),
}

/** One function that routes a fast and a slow operation, beside a function for each. */
export const routing: Section = async (settings) => {
  const rows: Table['rows'] = []
  const goals: Goal[] = []
  let separateTail: number | undefined

  for (const [label, route] of Object.entries(layouts)) {
    const operations: Operation[] = [
      { ...route('list'), share: 0.85, work: [80, 0.4] },
      { ...route('export'), share: 0.15, work: [2500, 0.2] },
    ]
    const [fast, slow] = (await play({ contender: 'ours' }, { ...healthy, operations }, settings)).callsByOperation
    const { readTail: tail } = await play({ contender: 'ours' }, { ...lossy, operations }, settings)
    separateTail ??= tail
    rows.push([label, fast!.toFixed(2), slow!.toFixed(2), tail])
    goals.push(
      atMost(`${label}, calls a slow read`, slow!, MOST_CALLS_A_SLOW_READ),
      atMost(`${label}, wait beside separate functions`, tail / separateTail, MOST_EXTRA_WAIT),
    )
  }
  const head = ['Layout', 'Calls a fast read', 'Calls a slow read', 'Slowest 5% on the lossy link, ms']
  return { tables: [{ id: 'routing', head, rows }], goals }
}
