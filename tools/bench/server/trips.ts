import { FIELD, WIRE_VERSION, type Ticket } from '../../../miniprogram/db-service/protocol/wire'
import { COLLECTION } from '../../../server/receipts/collection'
import { atMost, type Report } from '../report'
import { inShop } from './shop'

/** The purchase reads the goods, lowers their stock and adds an order. */
const PURCHASE_TRIPS = 3

/** Requests that reach the gateway, beyond the handler's own. */
export function trips(): Promise<Report> {
  const collections = { goods: [{ _id: 'tea', stock: 100 }], orders: [], [COLLECTION]: [] }
  return inShop({ collections }, async (cloud) => {
    async function count(name: string, resend: boolean): Promise<number> {
      const ticket: Ticket = { v: WIRE_VERSION, token: 'token', call: 'call', resend }
      const before = cloud.requests.count
      const data = { ref: name, item: 'tea', quantity: 1, [FIELD]: ticket }
      const { result } = await cloud.callFunction<{ status: string }>({ name, data })
      if (result.status !== 'done') throw new Error(`${name} answered ${JSON.stringify(result)}`)
      return cloud.requests.count - before
    }

    // The handler that atMostOnce wraps is the unwrapped function, which starts and commits its own transaction.
    const modes = [
      { name: 'exactlyOnce', handler: PURCHASE_TRIPS, goal: 3 },
      { name: 'atMostOnce', handler: await count('unwrapped', false), goal: 2 },
    ]
    const report: Report = {
      tables: [{ id: 'trips', head: ['Extra trips', 'First send', 'Known resend'], rows: [] }],
      goals: [],
    }
    for (const { name, handler, goal } of modes) {
      const first = (await count(name, false)) - handler
      const resend = await count(name, true)
      report.tables[0]!.rows.push([name, first, resend])
      report.goals.push(atMost(`Extra trips of ${name}`, first, goal), atMost(`Trips of its resend`, resend, 1))
    }
    return report
  })
}
