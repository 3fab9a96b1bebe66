import { unpack } from '../../miniprogram/db-service/codec'
import {
  CACHE,
  CRASH,
  READ,
  START,
  db,
  ending,
  follow,
  functions,
  orders,
  pass,
  phone,
  run,
  useWorld,
} from '../client/world'
import { loadSample, sample } from './manual'

useWorld()

const load = (file, scope?) => loadSample(file, db, { wx: phone.wx, ...scope })

test('the moved read survives a lost request', async () => {
  functions.getHomeData = ({ city }) => `送至${city}`
  phone.script('lose-request')
  expect(await ending(follow(load('home.js').loadHome('上海')))).toBe('送至上海')
})

describe('the checkout page', () => {
  let page
  const submit = () => ending(follow(page.submit().then(() => page.data)))

  beforeEach(() => {
    functions.createOrder = functions.order
    load('checkout.js', { Page: (definition) => (page = definition) })
    page.data = { cart: { item: '茶' } }
    page.setData = jest.fn((changes) => Object.assign(page.data, changes))
  })

  test('orders once and shows that once for a double tap', async () => {
    await Promise.all([submit(), page.submit()])
    expect(page.setData.mock.calls).toEqual([[{ order: { order: 1 }, note: '下单成功' }]])
  })

  test.each([
    ['茶', '下单成功'],
    ['咖啡', '之前的提交已成功'],
  ])('after an unconfirmed order of 茶, a tap for %s shows that order with %s', async (item, note) => {
    phone.script({ ...CRASH, ran: true })
    expect(await submit()).toMatchObject({ order: null, note: '结果尚未确认，请稍后查看' })
    page.data.cart = { item }
    expect(await submit()).toMatchObject({ order: { order: 1 }, note })
    expect(orders).toHaveLength(1)
  })
})

test('a search cancels the one before it', async () => {
  functions.search = ({ words }) => words
  const { search } = load('search.js')
  const calls = ['拿', '拿铁'].map((words) => follow(search(words)))
  await ending(calls[1])
  expect(calls).toMatchObject([{ end: { code: 'CANCELLED' } }, { end: { result: '拿铁' } }])
})

test('the partner’s client calls its own environment, and has its own cache', async () => {
  await run('read', {}, CACHE)
  const partner = load('partner.js')
  phone.script(CRASH)
  expect(await ending(follow(partner.dbRequest('read', {}, CACHE)))).toMatchObject({ code: 'FUNCTION_ERROR' })
  expect(phone.sends[1].config.env).toBe('partner-prod')
})

test('the realtime log gets a failure, and no plain success', async () => {
  load('watch.js')
  await run('read', {}, READ)
  phone.script(CRASH)
  await run('read', {}, READ)
  await pass()
  expect(phone.log).toHaveLength(1)
  expect(JSON.stringify(phone.log)).toContain('FUNCTION_ERROR')
})

test('the packed entry opens as a date and a buffer', () => {
  const [date, buffer] = unpack(sample('packed')).result
  expect([date.getTime(), [...new Uint8Array(buffer)]]).toEqual([START, [1, 2]])
})
