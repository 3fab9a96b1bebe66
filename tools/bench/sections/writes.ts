import type { ContenderName } from '../contenders'
import { play } from '../model/people'
import { lossy, ORDER, subway } from '../model/scenarios'
import { atLeast, atMost, slackOf, type Goal, type Section, type Table } from '../report'

const operations = [{ ...ORDER, share: 1 }]

const contenders: [string, ContenderName][] = [
  ['hand-written', 'hand-written'],
  ['TanStack Query', 'tanstack'],
  ['cockatiel', 'cockatiel'],
  ['wx-db-service', 'ours'],
]

/** Token writes under loss, beside the peers with their retries on. */
export const writes: Section = async (settings) => {
  const rows: Table['rows'] = []
  const goals: Goal[] = []

  for (const [network, scenario] of Object.entries({ 'Lossy link': lossy, Subway: subway })) {
    const peerTails: number[] = []
    for (const [label, contender] of contenders) {
      const { duplicates, writeTail: tail, calls } = await play({ contender }, { ...scenario, operations }, settings)
      rows.push([`${network}, ${label}`, 1000 * duplicates, tail, calls.toFixed(2)])
      if (contender !== 'ours') peerTails.push(tail)
      else
        goals.push(
          atMost(`${network}, duplicate orders`, duplicates, 0),
          atLeast(`${network}, lead`, Math.min(...peerTails) / tail, slackOf(settings)),
          atMost(`${network}, calls an order`, calls, 1.3),
        )
    }
  }
  const head = ['Orders', 'Duplicates in 1,000', 'Slowest 5%, ms', 'Calls an order']
  return { tables: [{ id: 'writes', head, rows }], goals }
}
