import { range, sum } from 'lodash'
import { max, quantile } from 'simple-statistics'
import type { DbError } from '../../../miniprogram/db-service/index'
import { createPhone, type PhoneCloud } from '../../../testing/phone'
import { audit, createIntent, type Goods, type Order } from '../../soak/audit'
import { launch } from '../../soak/world'
import { atLeast, atMost, type Report } from '../report'
import { inShop } from './shop'

const BUYERS = 200
const UNITS = 50
/** Each is a process, and all of them share this machine's cores. */
const INSTANCES = 16
const NAME = 'exactlyOnce'

/** Real clients in real time, all pressing at once for one document's stock. */
export function race(): Promise<Report> {
  const collections = { goods: [{ _id: 'tea', initial: UNITS, stock: UNITS }], orders: [] }
  return inShop({ collections, maxInstances: INSTANCES }, async (cloud) => {
    const warmUp = { name: NAME, data: { item: 'none' } }
    await Promise.allSettled(range(INSTANCES).map(() => cloud.callFunction(warmUp)))

    const replies: { status: string; runs: number }[] = []
    const link: PhoneCloud = {
      async callFunction(call, caller) {
        const reply = await cloud.callFunction<(typeof replies)[number]>(call, caller)
        replies.push(reply.result)
        return reply
      },
    }
    const buyers = range(BUYERS).map((n) => {
      const phone = createPhone(link, { openid: `buyer-${n}` })
      const intent = createIntent({ ref: `${n}`, item: 'tea', quantity: 1, openid: `buyer-${n}` })
      return { phone, intent, client: launch(phone, n) }
    })

    const began = performance.now()
    const waits = await Promise.all(
      buyers.map(async ({ client, intent }) => {
        const { ref, item, quantity } = intent
        try {
          const { result } = await client.dbRequest(NAME, { ref, item, quantity }, { idempotent: 'token' })
          intent.shown.push({ order: result as Order, as: 'success', quantity })
          intent.ending = 'ordered'
        } catch (error) {
          const { businessCode, outcome } = error as DbError
          if (businessCode === 'SOLD_OUT' && outcome === 'not-applied') intent.ending = 'refused'
        }
        return performance.now() - began
      }),
    )
    for (const { phone } of buyers) phone.close()

    const intents = buyers.map(({ intent }) => intent)
    const orders = await cloud.read<Order>('orders')
    const violations = sum(Object.values(audit(intents, orders, await cloud.read<Goods>('goods'))))
    const soldOut = intents.filter(({ ending }) => ending === 'refused').length
    const rows = [
      ['Orders', orders.length],
      ['Told "sold out"', soldOut],
      ['Function calls', replies.length],
      ['Conflict retries inside functions', sum(replies.map(({ runs }) => Math.max(0, runs - 1)))],
      ['Replies of "ask again"', replies.filter(({ status }) => status === 'pending').length],
      ['Median wait, ms', quantile(waits, 0.5)],
      ['95th percentile, ms', quantile(waits, 0.95)],
      ['Longest wait, ms', max(waits)],
    ]
    return {
      tables: [{ id: 'race', head: [`${BUYERS} buyers, ${UNITS} units, ${INSTANCES} instances`, ''], rows }],
      goals: [
        atMost('Orders more or fewer than the units', Math.abs(orders.length - UNITS), 0),
        atLeast('Buyers with a final answer', intents.filter(({ ending }) => ending).length, BUYERS),
        atMost('False answers, duplicates and stock errors', violations, 0),
      ],
    }
  })
}
