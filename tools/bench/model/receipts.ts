import type { Clock } from '@sinonjs/fake-timers'
import { FIELD, WIRE_VERSION, type Reply, type Ticket } from '../../../miniprogram/db-service/protocol/wire'
import { ORDER } from './scenarios'

type Data = { id: number }

const REFUSAL = { status: 'failed', code: 'BUSINESS', outcome: 'not-applied', message: '不能这样做' } as const

/**
 * Stands in for the server half, whose real code needs Node and real time. It dedupes only the calls that carry a token.
 * `handle` refuses by returning nothing.
 */
export function withReceipts(clock: Clock, handle: (data: Data) => Data | undefined) {
  const receipts = new Map<string, { call: string; id: number; result?: Data; committedAt: number }>()

  return ({ id, [FIELD]: ticket }: Data & { [FIELD]?: Ticket }): Reply | Data | undefined => {
    if (!ticket) return handle({ id })
    const earlier = receipts.get(ticket.token)
    if (earlier && clock.now < earlier.committedAt) return { [FIELD]: WIRE_VERSION, status: 'pending' }
    const receipt = earlier ?? { call: ticket.call, id, result: handle({ id }), committedAt: clock.now + ORDER.work[0] }
    receipts.set(ticket.token, receipt)
    const { result } = receipt
    const replay = earlier && { call: earlier.call, sameData: earlier.id === id }
    return { [FIELD]: WIRE_VERSION, ...(result ? { status: 'done', result } : REFUSAL), replay }
  }
}
