import { createPhone, createRealm, inlineCloud } from 'wx-db-service/testing'
import { START, clock, db, ending, follow, phone, useWorld } from '../client/world'
import { loadSample } from '../docs/manual'

useWorld()

const load = (file) => loadSample(file, db, { wx: phone.wx })
const finish = (promise) => ending(follow(promise))

/** Launches a recipe on a phone of its own, whose cloud has these options. It starts with the storage of `earlier`. */
function launch(file, options, earlier?) {
  const cloud = inlineCloud({}, options)
  const own = createPhone(cloud, { clock, storage: earlier?.storage })
  const client = createRealm(own).load(require.resolve('wx-db-service'))
  return { ...loadSample(file, client, { wx: own.wx }), phone: own, cloud }
}

describe('reading the database directly', () => {
  const goods = [
    { _id: 'a', category: '茶', addedAt: new Date(START) },
    { _id: 'b', category: '点心' },
  ]
  const collections = { goods }
  let first

  beforeEach(async () => {
    first = launch('goods.js', { collections })
    first.phone.script('lose-reply')
    expect(await finish(first.listGoods('茶'))).toMatchObject({ result: [goods[0]], attempts: 2 })
    await clock.runAllAsync()
  })

  test('falls back to the same query’s rows after a relaunch', async () => {
    const { listGoods, phone } = launch('goods.js', { collections }, first.phone)
    phone.setOnline(false, { silent: true })
    expect(await finish(listGoods('茶'))).toMatchObject({ stale: true, result: [goods[0]] })
    expect(await finish(listGoods('点心'))).toMatchObject({ code: 'NETWORK' })
    phone.close()
  })

  test('does not hide a refusal', async () => {
    const { listGoods } = launch('goods.js', { collections, permissions: { goods: 'ADMINONLY' } }, first.phone)
    expect(await finish(listGoods('茶'))).toMatchObject({ code: 'PERMISSION' })
  })
})

test('an upload that is given up is aborted, and never arrives', async () => {
  const { submitReview, phone, cloud } = launch('review.js')
  phone.faults = () => ({ delay: 50_000 })
  expect(await finish(submitReview({ orderId: 'A1', filePath: 'photo.jpg' }))).toMatchObject({ code: 'TIMEOUT' })
  await clock.runAllAsync()
  expect(await cloud.files.list()).toEqual([])
})

describe('calling a container', () => {
  function getStock(retryAfter) {
    let busy = true
    const stock = ({ path }) => {
      if (!busy) return { data: { path } }
      busy = false
      return { statusCode: 503, header: { 'Retry-After': retryAfter } }
    }
    return finish(launch('stock.js', { containers: { stock } }).getStock('a/b'))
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
