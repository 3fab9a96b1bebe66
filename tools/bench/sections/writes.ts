import type { Clock } from '@sinonjs/fake-timers'
import { inlineCloud } from '../../../testing/phone'
import type { ContenderName } from '../contenders'
import { play } from '../model/people'
import { lossy, subway, type Operation } from '../model/scenarios'
import { ORDER_WORK, orderFunction } from '../model/shop'
import { atLeast, atMost, slackOf, type Goal, type Section, type Table } from '../report'

const operations: Operation[] = [{ name: 'createOrder', share: 1, work: [ORDER_WORK, 0.3] }]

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
      const books: number[][] = []
      const cloud = (clock: Clock) => {
        const orders: number[] = []
        books.push(orders)
        return inlineCloud({ createOrder: orderFunction(() => clock.now, orders) })
      }
      const { needs, tail, calls } = await play(
        { contender, kind: 'write', cloud },
        { ...scenario, operations },
        settings,
      )
      const repeats = books.reduce((sum, orders) => sum + orders.length - new Set(orders).size, 0)
      rows.push([`${network}, ${label}`, (1000 * repeats) / needs, tail, calls.toFixed(2)])
      if (contender !== 'ours') peerTails.push(tail)
      else
        goals.push(
          atMost(`${network}, duplicate orders`, repeats, 0),
          atLeast(`${network}, lead`, Math.min(...peerTails) / tail, slackOf(settings)),
          atMost(`${network}, calls an order`, calls, 1.3),
        )
    }
  }
  const head = ['Orders', 'Duplicates in 1,000', 'Slowest 5%, ms', 'Calls an order']
  return { tables: [{ id: 'writes', head, rows }], goals }
}
