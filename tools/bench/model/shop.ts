import { FIELD, WIRE_VERSION, type Reply, type Ticket } from '../../../miniprogram/db-service/protocol/wire'

/** How long an order's transaction stays open, in ms. */
export const ORDER_WORK = 250

/**
 * A function that adds its `id` to `orders`. It stands in for the server half, whose real code needs Node and real
 * time, and dedupes only the calls that carry a token.
 */
export function orderFunction(now: () => number, orders: number[]) {
  const receipts = new Map<string, { call: string; id: number; committedAt: number }>()

  function place(id: number): { id: number } {
    orders.push(id)
    return { id }
  }

  return ({ id, [FIELD]: ticket }: { id: number; [FIELD]?: Ticket }): Reply | { id: number } => {
    if (!ticket) return place(id)
    const receipt = receipts.get(ticket.token)
    if (receipt && now() < receipt.committedAt) return { [FIELD]: WIRE_VERSION, status: 'pending' }
    if (!receipt) receipts.set(ticket.token, { call: ticket.call, id, committedAt: now() + ORDER_WORK })
    const replay = receipt && { call: receipt.call, sameData: receipt.id === id }
    return { [FIELD]: WIRE_VERSION, status: 'done', result: receipt ? { id: receipt.id } : place(id), replay }
  }
}
