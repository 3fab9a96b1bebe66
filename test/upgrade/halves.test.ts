import { join } from 'node:path'
import { createLocalCloud, createPhone } from 'wx-db-service/testing'
import { launch } from './releases'

const UNHEARD = { error: -501001, ran: true }
const CHECKOUT = { idempotent: 'token', lock: 'checkout', hedgeAfter: false, maxRetries: 0 }
let cloud, phone, deployed, openid

beforeAll(async () => {
  cloud = await createLocalCloud({ functionsRoot: join(__dirname, 'functions'), collections: { orders: [] } })
})
afterAll(() => cloud.close())
beforeEach(() => {
  openid = expect.getState().currentTestName
  const callFunction = (call, caller) => cloud.callFunction({ ...call, data: { ...call.data, deployed } }, caller)
  phone = createPhone({ callFunction }, { openid })
})
afterEach(() => phone.close())

const bought = async () =>
  (await cloud.read('orders')).filter((order) => order.openid === openid).map(({ item }) => item)

describe.each(['exactlyOnce', 'atMostOnce'])('under %s', (mode) => {
  /** A new launch of one release buys from a function that has another. */
  function buy([client, server], item, options: object = CHECKOUT) {
    deployed = server
    return launch(phone, client, { account: 'ann' })
      .dbRequest('shop', { mode, item }, options)
      .catch((error) => error)
  }

  const OLD = ['0.1.0', '0.1.0']
  const OLD_PHONE = ['0.1.0', 'today']
  const OLD_FUNCTION = ['today', '0.1.0']
  const NEW = ['today', 'today']

  describe.each([
    [OLD, NEW],
    [OLD, OLD_PHONE],
    [OLD, OLD_FUNCTION],
    [OLD_PHONE, OLD_PHONE],
    [OLD_PHONE, NEW],
    [OLD_FUNCTION, OLD_FUNCTION],
    [OLD_FUNCTION, NEW],
  ])('an order by phone and function %j, whose reply is lost, and then by %j', (first, second) => {
    test('is replayed to a retry, and the next is a new one', async () => {
      phone.script(UNHEARD)
      await buy(first, 'tea')
      expect(await buy(second, 'tea')).toMatchObject({ replayed: true })
      expect(await bought()).toEqual(['tea'])
      expect(await buy(second, 'tea')).toMatchObject({ replayed: false })
    })

    test('is a CONFLICT for other data', async () => {
      phone.script(UNHEARD)
      await buy(first, 'tea')
      expect(await buy(second, 'cake')).toMatchObject({ code: 'CONFLICT', outcome: 'applied' })
      expect(await bought()).toEqual(['tea'])
    })

    test('lets other data go if it was refused', async () => {
      phone.script(UNHEARD)
      await buy(first, 'gone')
      await buy(second, 'cake')
      expect(await bought()).toEqual(['cake'])
    })

    test('is replayed under its idempotencyKey', async () => {
      const options = { idempotencyKey: 'A1', hedgeAfter: false }
      const { result } = await buy(first, 'tea', options)
      expect(await buy(second, 'tea', options)).toMatchObject({ result, replayed: true })
      expect(await bought()).toEqual(['tea'])
    })
  })

  test.each([
    [UNHEARD, 'applied', ['tea']],
    ['unavailable', 'not-applied', []],
  ])(
    'after %j, a 0.1.0 function refuses a question unrun, and today’s settles it as %s',
    async (fault, status, items) => {
      phone.script(fault)
      const { writeId } = await buy(OLD_FUNCTION, 'tea')
      const { settleWrite } = launch(phone, 'today', { account: 'ann' })
      await expect(settleWrite(writeId)).rejects.toMatchObject({ code: 'FUNCTION_ERROR' })
      deployed = 'today'
      expect(await settleWrite(writeId)).toMatchObject({ status })
      expect(await bought()).toEqual(items)
    },
  )
})
