import { inlineCloud } from 'wx-db-service/testing'
import { deduped } from '../client/scripted-server'
import { usePhone } from '../pages/harness'
import { CAKE, LOCKED, SOLD_OUT, TEA } from './support'

let orders, cloud, page, db
const kit = usePhone(() => cloud)

async function open() {
  page = await kit.open('test/writes/fixtures/checkout')
  db = page.instance.library()
}

/** Orders from the page, and gives its response or error. */
async function order(data, options: object = LOCKED, meanwhile = async () => {}) {
  const end = page.instance.dbRequest('order', data, options).catch((error) => error)
  await meanwhile()
  await kit.pass(200)
  return end
}

beforeEach(() => {
  orders = []
  const decide = (data) => (data.isGone ? SOLD_OUT : { status: 'done', result: { order: orders.push(data) } })
  cloud = inlineCloud({ order: deduped(decide), checkIn: deduped(decide) })
  return open()
})

describe('a write whose page was left while it was out', () => {
  async function orderAndLeave(data = TEA, options?) {
    kit.phone.script({ replyDelay: 100 })
    const end = await order(data, options, () => kit.leave(page))
    await open()
    return end
  }

  test('stays listed under a lock name, and a plain retry gets its answer', async () => {
    const { writeId } = await orderAndLeave()
    kit.relaunch()
    await open()
    expect(db.pendingWrites()).toMatchObject([{ id: writeId, status: 'applied', result: { order: 1 } }])
    expect(await order(TEA)).toMatchObject({ result: { order: 1 }, duplicate: true, writeId: undefined })
    expect([orders, db.pendingWrites()]).toEqual([[TEA], []])
  })

  test.each([
    ['other data', CAKE, () => {}],
    ['the same data later', TEA, () => jest.setSystemTime(Date.now() + 3600_000)],
  ])('is replaced by a call with %s', async (_what, data, between) => {
    await orderAndLeave()
    between()
    expect(await order(data)).toMatchObject({ result: { order: 2 }, duplicate: false })
    expect(db.pendingWrites()).toEqual([])
  })

  test('shows its refusal on the next page, until another call replaces it', async () => {
    await orderAndLeave({ isGone: true } as never)
    expect(page.text()).toBe('订单没有提交成功已售罄知道了')
    await order(TEA)
    expect([orders, page.text()]).toEqual([[TEA], ''])
  })

  test('leaves the list if it has no lock name', async () => {
    const { writeId } = await orderAndLeave(TEA, { idempotent: 'token' })
    expect([writeId, db.pendingWrites()]).toEqual([undefined, []])
  })

  test('leaves the list if the next page joined it', async () => {
    kit.phone.script({ replyDelay: 100 })
    void page.instance.dbRequest('order', TEA, LOCKED)
    await kit.leave(page)
    await open()
    expect([await order(TEA), db.pendingWrites()]).toMatchObject([{ result: { order: 1 }, shared: true }, []])
  })
})

describe('<pending-writes>', () => {
  const unheard = (ran) => kit.phone.script({ error: -504002, ran })

  test('names each route of a function, and follows a change of labels', async () => {
    kit.phone.setOnline(false)
    await db.dbEnqueue('booking', { action: 'create', type: 'court' })
    await db.dbEnqueue('booking', { $url: 'cancel' })
    await db.dbEnqueue('booking', { action: 'constructor', note: 'create' })
    await db.dbEnqueue('order', { type: 0 })
    await kit.pass(10)
    expect(page.texts('.title')).toEqual(['预约等待发送', '等待发送', '等待发送', '订单等待发送'])
    page.instance.setData({ cancelLabel: '取消' })
    await kit.pass(10)
    expect(page.texts('.title')[1]).toBe('取消等待发送')
  })

  test.each([
    [true, '订单已提交成功知道了'],
    [false, '订单没有提交成功知道了'],
  ])('follows an unconfirmed order to its end (ran: %s), until 知道了', async (ran, text) => {
    expect(page.text()).toBe('')
    unheard(ran)
    await order(TEA)
    expect(page.text()).toBe('订单结果尚未确认请勿重复提交知道了')
    await kit.pass(2000)
    expect(page.text()).toBe(text)
    await page.tap('知道了')
    expect([page.text(), db.pendingWrites(), page.data.opened]).toEqual(['', [], undefined])
  })

  test('shows a queued write, which 知道了 must not take back, and never a function’s own name', async () => {
    kit.phone.setOnline(false)
    await db.dbEnqueue('checkIn')
    await kit.pass()
    expect(page.text()).toBe('等待发送联网后会自动提交')
    kit.phone.setOnline(true)
    await kit.pass()
    expect([page.text(), orders.length]).toEqual(['', 1])
  })

  test('gives the whole write to bind:open', async () => {
    unheard(true)
    await order(TEA)
    await kit.pass(2000)
    await page.tap('已提交成功')
    expect(page.data.opened).toMatchObject({ name: 'order', data: TEA, status: 'applied', result: { order: 1 } })
  })

  test('says why an order was not made, when the earlier one has been dismissed', async () => {
    unheard(true)
    await order(TEA)
    await page.tap('知道了')
    unheard(false)
    await order(CAKE)
    await kit.pass(2000)
    expect(page.text()).toContain('之前的提交已成功')
  })

  test('sums up a long queue, so that it hides no order', async () => {
    kit.phone.setOnline(false)
    await Promise.all(Array.from({ length: 100 }, () => db.dbEnqueue('checkIn')))
    await order(TEA, { ...LOCKED, deadline: 100 })
    expect(page.texts('.status')).toEqual([...Array(10).fill('等待发送'), '结果尚未确认', '另有 90 条等待发送'])
    kit.relaunch()
  })

  test('stops settling when its page is left', async () => {
    unheard(true)
    await order(TEA)
    await kit.leave(page)
    await kit.pass(5000)
    expect([kit.phone.sends.length, kit.phone.listenerCount()]).toEqual([1, 0])
  })
})
