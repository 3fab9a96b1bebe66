import { join } from 'node:path'
import { createLocalCloud, createPhone, createRealm } from 'wx-db-service/testing'

const UNHEARD = { error: -501001, ran: true }
let cloud, phone

beforeAll(async () => {
  const goods = [
    { _id: 'tea', stock: 100 },
    { _id: 'cake', stock: 100 },
    { _id: 'gone', stock: 0 },
  ]
  cloud = await createLocalCloud({
    functionsRoot: join(__dirname, '../server/functions'),
    collections: { goods, orders: [] },
  })
})
afterAll(() => cloud.close())
afterEach(() => phone.close())

describe.each(['exactlyOnce', 'atMostOnce'])('against the real %s', (action) => {
  let openid
  beforeEach(() => void (phone = createPhone(cloud, { openid: (openid = expect.getState().currentTestName) })))

  /** Each purchase is made by a new launch of the app. */
  function buy(item, options?) {
    phone.relaunch()
    const { dbRequest } = createRealm(phone).load(require.resolve('wx-db-service'))
    const policy = { idempotent: 'token', lock: 'checkout', baseDelay: 1, hedgeAfter: false, ...options }
    return dbRequest('shop', { action, item }, policy).catch((error) => error)
  }
  async function buyUnheard(item) {
    phone.script(UNHEARD)
    expect(await buy(item, { maxRetries: 0 })).toMatchObject({ code: 'UNAVAILABLE', outcome: 'unknown' })
  }
  const bought = async () => (await cloud.read('orders')).filter((order) => order.openid === openid)

  test('a lost reply and a relaunch leave one order, and the next tap a second', async () => {
    await buyUnheard('tea')
    const { result, replayed } = await buy('tea')
    expect([replayed, await bought()]).toMatchObject([true, [{ _id: result.orderId }]])
    await buy('tea')
    expect(await bought()).toHaveLength(2)
  })

  test('a changed cart after a lost reply is a CONFLICT that holds the first order', async () => {
    await buyUnheard('tea')
    const { code, result } = await buy('cake')
    expect([code, await bought()]).toMatchObject(['CONFLICT', [{ _id: result.orderId, item: 'tea' }]])
  })

  test('a changed cart after an unheard refusal is ordered', async () => {
    await buyUnheard('gone')
    const { result } = await buy('cake')
    expect(await bought()).toMatchObject([{ _id: result.orderId, item: 'cake' }])
  })
})
