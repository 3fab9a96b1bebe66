/** Holds what buyers were told against what the database holds. It never looks at a token or a receipt. */
import { countBy, groupBy, sumBy, uniq } from 'lodash'

export interface Order {
  _id: string
  /** The intent's. Deliberate repeat purchases share one. */
  ref: string
  item: string
  quantity: number
  openid: string
}

export interface Goods {
  _id: string
  initial: number
  stock: number
}

export interface Intent extends Omit<Order, '_id'> {
  /** Absent when the buyer gave up with the outcome unknown. */
  ending?: 'ordered' | 'refused' | 'told to check'
  /** Every order that the buyer was shown. A success also has the quantity that was asked for. */
  shown: { order: Order; as: 'success' | 'conflict'; quantity?: number }[]
  errors: string[]
  /** What was pressed, sent and heard, for explaining a violation. */
  story: string[]
}

export const createIntent = (wish: Omit<Order, '_id'>): Intent => ({ ...wish, shown: [], errors: [], story: [] })

export interface Violations {
  /** Orders beyond one for each intent. */
  duplicates: number
  /** Intents that were told of success and have no order of their own. */
  lost: number
  /** A "not applied" that was applied, or an answer that describes another order than the one asked for or stored. */
  falseOutcomes: number
  /** Goods whose stock and orders do not add up. */
  unbalanced: number
}

export function audit(intents: Intent[], orders: Order[], goods: Goods[]): Violations {
  const found: Violations = { duplicates: 0, lost: 0, falseOutcomes: 0, unbalanced: 0 }
  const stored = new Map(orders.map((order) => [order._id, order]))
  const orderCounts = countBy(orders, 'ref')
  const groups = groupBy(intents, 'ref')

  for (const ref of uniq([...Object.keys(groups), ...Object.keys(orderCounts)])) {
    const group = groups[ref] ?? []
    const count = orderCounts[ref] ?? 0
    const { ordered = 0, refused = 0 } = countBy(group, 'ending')
    const shownIds = group.flatMap(({ shown }) => shown.map(({ order }) => order._id))
    const own = uniq(shownIds).filter((id) => stored.get(id)?.ref === ref)
    found.duplicates += Math.max(0, count - group.length)
    found.lost += Math.max(0, ordered - own.length)
    found.falseOutcomes += Math.max(0, Math.min(count, group.length) - (group.length - refused))
  }

  for (const intent of intents) {
    const isTrue = ({ order, as, quantity }: Intent['shown'][number]) => {
      const real = stored.get(order._id)
      if (real?.openid !== intent.openid || real.quantity !== order.quantity) return false
      return as === 'conflict' || (real.ref === intent.ref && real.quantity === quantity)
    }
    if (!intent.shown.every(isTrue)) found.falseOutcomes++
  }

  const sold = groupBy(orders, 'item')
  found.unbalanced = goods.filter(
    ({ _id, initial, stock }) => stock < 0 || initial - stock !== sumBy(sold[_id], 'quantity'),
  ).length
  return found
}

export const isClean = (found: Violations): boolean => Object.values(found).every((count) => count === 0)

/** The intents with more orders than they asked for, or fewer than they were shown, each beside its orders. */
export function suspects(intents: Intent[], orders: Order[]) {
  const placed = groupBy(orders, 'ref')
  return Object.entries(groupBy(intents, 'ref'))
    .map(([ref, group]) => ({ intents: group, orders: placed[ref] ?? [] }))
    .filter((group) => {
      const { duplicates, lost } = audit(group.intents, group.orders, [])
      return (
        duplicates || lost || group.intents.filter(({ ending }) => ending !== 'refused').length < group.orders.length
      )
    })
}
