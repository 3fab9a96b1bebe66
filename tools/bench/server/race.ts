import { range, sum } from 'lodash'
import { max, quantile } from 'simple-statistics'
import type { LocalCloud } from '../../../testing/cloud'
import { createPhone, type PhoneCloud } from '../../../testing/phone'
import { COLLECTION } from '../../../server/receipts/collection'
import { audit, createIntent, type Goods, type Order } from '../../soak/audit'
import { launch } from '../../soak/world'
import { atLeast, atMost, type Report } from '../report'
import { inShop } from './shop'

const BUYERS = 200
const LATENCY = 20
/** The platform starts an instance for every call. Here they share a few processes, as this machine has few cores. */
const CLOUD = { latency: LATENCY, maxInstances: 1000, maxProcesses: 4 }
const SAMPLES_OF_ONE = 10

const CONTENDERS = [
  { label: '`exactlyOnce`, 3 s limit', name: 'unchanged', timeLimit: 3000, idempotent: 'token' },
  { label: '`exactlyOnce`, 20 s limit', name: 'unchanged', timeLimit: 20_000, idempotent: 'token' },
  { label: '`runTransaction`', name: 'unchanged', timeLimit: 20_000, idempotent: false, bare: true },
] as const

type Contender = (typeof CONTENDERS)[number]

/** The ms that a purchase takes with no rival, which is the limit of one transaction straight after another. */
async function timeOfOne(cloud: LocalCloud, { name }: Contender): Promise<number> {
  const buy = (token: string) => {
    const ticket = { v: 1, token, call: token, resend: false }
    return cloud.callFunction({ name, data: { action: 'byId', item: token, quantity: 0, __dbs: ticket } })
  }
  const items = range(2 * SAMPLES_OF_ONE).map((n) => `sample-${n}`)
  await cloud.insert(
    'goods',
    items.map((_id) => ({ _id, initial: 0, stock: 0 })),
  )
  await Promise.all(items.slice(SAMPLES_OF_ONE).map(buy))
  const began = performance.now()
  for (const item of items.slice(0, SAMPLES_OF_ONE)) await buy(item)
  return (performance.now() - began) / SAMPLES_OF_ONE
}

/** Real clients in real time, all pressing at once for one document's stock, of which there is one unit each. */
function press(contender: Contender) {
  const collections = { goods: [{ _id: 'tea', initial: BUYERS, stock: BUYERS }], orders: [], [COLLECTION]: [] }
  return inShop({ ...CLOUD, collections, timeLimit: contender.timeLimit }, async (cloud) => {
    const one = await timeOfOne(cloud, contender)
    const calls: Promise<unknown>[] = []
    const link: PhoneCloud = {
      callFunction(call, caller) {
        const reply = cloud.callFunction(call, caller)
        calls.push(reply)
        return reply
      },
    }
    const buyers = range(BUYERS).map((n) => {
      const phone = createPhone(link, { openid: `buyer-${n}` })
      const intent = createIntent({ ref: `${n}`, item: 'tea', quantity: 1, openid: `buyer-${n}` })
      return { phone, intent, client: launch(phone, n) }
    })

    const requests = cloud.requests.count
    const began = performance.now()
    const waits: number[] = []
    const buy = async ({ client, intent }: (typeof buyers)[number]) => {
      const { ref, item, quantity } = intent
      const data = {
        action: 'bare' in contender ? 'ownTransaction' : 'byId',
        bare: 'bare' in contender,
        ref,
        item,
        quantity,
      }
      const { result } = await client.dbRequest(contender.name, data, { idempotent: contender.idempotent })
      intent.shown.push({ order: result as Order, as: 'success', quantity })
      intent.ending = 'ordered'
      waits.push(performance.now() - began)
    }
    await Promise.allSettled(buyers.map(buy))
    for (const { phone } of buyers) phone.close()
    await Promise.allSettled(calls)

    const orders = (await cloud.read<Order>('orders')).filter(({ item }) => item === 'tea')
    const intents = buyers.map(({ intent }) => intent)
    return {
      confirmed: waits.length,
      share: (100 * waits.length * one) / max(waits),
      calls: calls.length / BUYERS,
      trips: (cloud.requests.count - requests) / BUYERS,
      median: quantile(waits, 0.5) / 1000,
      longest: max(waits) / 1000,
      violations: sum(Object.values(audit(intents, orders, await cloud.read<Goods>('goods')))),
    }
  })
}

export async function race(): Promise<Report> {
  const head = [
    `${BUYERS} buyers, ${LATENCY} ms a trip`,
    'Confirmed',
    '% of the limit',
    'Calls each',
    'Trips each',
    'Median, s',
    'Longest, s',
  ]
  const report: Report = { tables: [{ id: 'race', head, rows: [] }], goals: [] }
  for (const contender of CONTENDERS) {
    const { label } = contender
    const { confirmed, share, calls, trips, median, longest, violations } = await press(contender)
    report.tables[0]!.rows.push([label, confirmed, share, calls, trips, median, longest])
    if ('bare' in contender) continue
    report.goals.push(
      atLeast(`${label}: buyers confirmed`, confirmed, BUYERS),
      atLeast(`${label}: % of the limit`, share, 70),
      atMost(`${label}: calls each`, calls, 3),
      atMost(`${label}: false answers, duplicates and stock errors`, violations, 0),
    )
  }
  return report
}
