import { fresh, MODES, RECEIPTS, startCloud, ticket, useCloud } from './support'

const world = useCloud({ goods: [], orders: [], [RECEIPTS]: [] })
const FAULTS = ['killBefore', 'killAfter', 'dropReply']
/** Past an orphaned lock's 30 s, and so past the time limit too. */
const OUTLAST = 31_000
const isVerdict = (reply) => ['done', 'failed'].includes(reply?.status)

/** Buys one unit with a fault in the first send, asks again as the client would, and returns every verdict heard. */
async function buyThrough(action, stock, fault?) {
  const item = fresh()
  await world.cloud.insert('goods', [{ _id: item, stock }])
  const send = (resend, fault?) => world.call('shop', { action, item, ...ticket(item, { resend }) }, { fault })
  const replies = []
  const trips = await world.trips(async () => {
    replies.push(await send(false, fault).catch((error) => expect(error.errMsg).toContain('-504003')))
  })
  world.skip(OUTLAST)
  replies.push(await send(true), await send(false))
  const [goods] = await world.find('goods', { _id: item })
  return { trips, replies, sold: stock - goods.stock, orders: await world.find('orders', { item }) }
}

/** Runs `check` after the fault has hit each database request of a purchase in turn. */
async function atEveryRequest(action, stock, kind, check) {
  const { trips } = await buyThrough(action, stock)
  expect(trips).toBeGreaterThan(2)
  for (let n = 1; n <= trips; n++) {
    const { replies, ...state } = await buyThrough(action, stock, { [kind]: n })
    const verdict = { ...replies.at(-1), replay: undefined }
    expect(replies.slice(1).every(isVerdict)).toBe(true)
    for (const reply of replies.filter(isVerdict)) expect({ ...reply, replay: undefined }).toEqual(verdict)
    check({ ...state, verdict, n, trips })
  }
}

describe.each(FAULTS)('%s at every database request', (kind) => {
  test('exactlyOnce ends with one order, one unit sold and that order as its answer', () =>
    atEveryRequest('exactlyOnce', 5, kind, ({ verdict, orders, sold }) => {
      expect([orders.length, sold]).toEqual([1, 1])
      expect(verdict).toMatchObject({ status: 'done', result: { orderId: orders[0]._id } })
    }))

  test('exactlyOnce ends a sold-out purchase with its refusal and no effect', () =>
    atEveryRequest('exactlyOnce', 0, kind, ({ verdict, orders, sold }) => {
      expect([orders.length, sold]).toEqual([0, 0])
      expect(verdict).toMatchObject({ code: 'BUSINESS', businessCode: 'SOLD_OUT', outcome: 'not-applied' })
    }))

  test('atMostOnce never has two effects, and claims only what is true', () =>
    atEveryRequest('atMostOnce', 5, kind, ({ verdict, orders, sold, n, trips }) => {
      expect(Math.max(orders.length, sold)).toBeLessThanOrEqual(1)
      // Only a fault between the claim and the record loses the answer.
      const answered = (n === 1 && kind !== 'killAfter') || (n === trips && kind !== 'killBefore')
      const code = kind === 'dropReply' ? 'FUNCTION_ERROR' : 'INTERRUPTED'
      expect(verdict).toMatchObject(
        answered ? { status: 'done', result: { orderId: orders[0]._id } } : { code, outcome: 'unknown' },
      )
    }))
})

test.each(MODES)('%s answers pending while a killed twin may still be at work', async (action) => {
  const item = fresh()
  await world.cloud.insert('goods', [{ _id: item, stock: 5 }])
  const data = { action, item, ...ticket(item) }
  await expect(world.call('shop', data, { fault: { killAfter: 3 } })).rejects.toThrow('-504003')
  expect(await world.call('shop', data)).toMatchObject({ status: 'pending' })
  expect(await world.find('orders', { item })).toEqual([])
})

test('a commit that lost its reply is answered by the same send, as its own', async () => {
  const { replies } = await buyThrough('exactlyOnce', 5, { dropReply: 6 })
  expect(replies[0].status).toBe('done')
  expect(replies[0]).not.toHaveProperty('replay')
})

test('a lost connection before the commit is unavailable, and frees its locks at once', async () => {
  const item = fresh()
  await world.cloud.insert('goods', [{ _id: item, stock: 5 }])
  const data = { action: 'exactlyOnce', item, ...ticket(item) }
  expect(await world.call('shop', data, { fault: { dropReply: 3 } })).toMatchObject({ status: 'unavailable' })
  expect(await world.call('shop', data)).toMatchObject({ status: 'done' })
})

test.each(MODES)('%s gives simultaneous twins one effect and one answer', async (action) => {
  const item = fresh()
  await world.cloud.insert('goods', [{ _id: item, stock: 1 }])
  const send = () => world.call('shop', { action, item, ...ticket(item) })
  const replies = [...(await Promise.all(Array.from({ length: 12 }, send))), await send()]
  const orders = await world.find('orders', { item })
  expect(orders).toHaveLength(1)
  const answers = replies.filter((reply) => reply.status !== 'pending')
  for (const answer of answers) expect(answer.result).toEqual({ orderId: orders[0]._id })
  expect(answers.filter((answer) => !answer.replay)).toHaveLength(1)
})

describe.each([
  ['exactlyOnce', 6],
  ['atMostOnce', 2],
])('%s with no receipts collection', (action, createRequest) => {
  async function firstCalls(items, fault?) {
    const cloud = await startCloud({ collections: { goods: items.map((_id) => ({ _id, stock: 1 })), orders: [] } })
    try {
      // MongoDB counts a collection made during a transaction as a conflict, so a slow one may say "ask again".
      const buy = async (item) => {
        const { result } = await cloud.callFunction(
          { name: 'shop', data: { action, item, ...ticket(item) } },
          { fault },
        )
        return result.status === 'pending' ? buy(item) : result.status
      }
      expect(await Promise.all(items.map(buy))).toEqual(items.map(() => 'done'))
      expect(await cloud.read('orders')).toHaveLength(items.length)
      expect((await cloud.read(RECEIPTS)).filter(({ state }) => state !== 'line')).toHaveLength(items.length)
      return cloud.requests.log
    } finally {
      await cloud.close()
    }
  }

  test('serves first calls that race to create it', () => firstCalls(['a', 'b', 'c', 'd']))

  test('carries on when creating it reports an error, as it does for the loser of a race', async () => {
    const requests = await firstCalls(['a'], { dropReply: createRequest })
    expect(requests[createRequest - 1].action).toBe('addCollection')
  })
})
