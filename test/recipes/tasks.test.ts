import { START, clock, db, ending, follow, phone, relaunch, useWorld } from '../client/world'
import { loadRecipe } from './recipes'

useWorld()

const load = (file) => loadRecipe(file, db, phone.wx)
const finish = (promise) => ending(follow(promise))

describe('reading the database directly', () => {
  const goods = [{ category: '茶', addedAt: new Date(START) }, { category: '点心' }]
  let failure

  beforeEach(() => {
    failure = undefined
    const where = ({ category }) => ({
      get: async () => (failure ? Promise.reject(failure) : { data: goods.filter((row) => row.category === category) }),
    })
    phone.wx.cloud.database = () => ({ collection: () => ({ where }) })
    return finish(load('goods.js').listGoods('茶'))
  })

  test('falls back to the same query’s rows after a relaunch', async () => {
    relaunch()
    failure = { errCode: -1, errMsg: 'collection.get:fail network error' }
    const { listGoods } = load('goods.js')
    expect(await finish(listGoods('茶'))).toMatchObject({ stale: true, result: [goods[0]] })
    expect(await finish(listGoods('点心'))).toMatchObject({ code: 'NETWORK' })
  })

  test('does not hide a refusal', async () => {
    failure = { errCode: -502003, errMsg: 'collection.get:fail permission denied' }
    expect(await finish(load('goods.js').listGoods('茶'))).toMatchObject({ code: 'PERMISSION' })
  })
})

describe('calling a container', () => {
  function getStock(retryAfter) {
    phone.wx.cloud.callContainer = jest
      .fn(async ({ path }) => ({ statusCode: 200, data: { path } }))
      .mockResolvedValueOnce({ statusCode: 503, header: { 'Retry-After': retryAfter } })
    return finish(load('stock.js').getStock('a/b'))
  }

  test('waits out a 503 for as long as Retry-After says', async () => {
    expect(await getStock('4')).toMatchObject({ result: { path: '/stock/a%2Fb' }, attempts: 2 })
    expect(clock.now - START).toBe(4000)
  })

  test('hands over a wait that is too long', async () => {
    expect(await getStock('120')).toMatchObject({ errCode: 503, retryAfter: 120_000 })
  })
})

test.each([
  ['is unreachable', ({ fail }) => fail({ errMsg: 'request:fail net::ERR_CONNECTION_REFUSED' })],
  ['answers 502', ({ success }) => success({ statusCode: 502 })],
  ['stays silent', () => {}],
])('the second target answers when the first %s', async (_how, first) => {
  phone.wx.request = (call) =>
    call.url.includes('backup') ? call.success({ statusCode: 200, data: 'rates' }) : first(call)
  expect(await finish(load('rates.js').getRates())).toMatchObject({ result: 'rates', attempts: 2 })
  expect(clock.now - START).toBeLessThan(5000)
})
