import { useShop } from './shop'

const shop = useShop()
const checkout = (id = 'house') => shop.visit('order', { id })
const sends = () => shop.phone.sends.filter((send) => send.name === 'createOrder')

/** Submits an order that goes through, while every reply is lost until the call gives up. */
async function submitUnheard() {
  const page = await checkout()
  shop.phone.faults = () => 'lose-reply'
  await page.tap('提交订单')
  await shop.pass(50_000)
  shop.phone.faults = undefined
  return page
}

test('places an order for the chosen quantity, which stays within its limits', async () => {
  const page = await checkout()
  await page.tap('−')
  await page.tap('+')
  expect(page.text()).toContain('¥136')
  await page.tap('提交订单')
  await shop.pass()
  expect(page.text()).toContain('下单成功')
  expect(await shop.orders()).toMatchObject([{ goodsId: 'house', quantity: 2, total: 13_600 }])
})

test('makes one order of five taps and a lost reply', async () => {
  const page = await checkout()
  shop.phone.script('lose-reply')
  shop.phone.faults = () => ({ replyDelay: 12_000 })
  // Straight to the handler, as taps are that come before the button is drawn disabled.
  for (let tap = 0; tap < 5; tap++) page.instance.submit()
  await shop.pass(11_000)
  expect(page.text()).toContain('网络不稳定，正在重试')
  expect(page.attribute('正在提交', 'disabled')).toBe(true)
  await shop.pass(5000)
  expect(page.text()).toContain('下单成功')
  page.instance.submit()
  await shop.pass()
  expect(new Set(sends().map(({ data }) => data.__dbs.call)).size).toBe(1)
  expect(await shop.orders()).toHaveLength(1)
})

test('waits offline, and orders on reconnecting', async () => {
  const page = await checkout()
  shop.phone.setOnline(false)
  await page.tap('提交订单')
  await shop.pass(1000)
  expect(page.text()).toContain('网络已断开')
  shop.phone.setOnline(true)
  await shop.pass(1000)
  expect(page.text()).toContain('下单成功')
  expect(await shop.orders()).toHaveLength(1)
})

test("shows the shop's refusal, and lets the buyer change the order", async () => {
  const page = await checkout('geisha')
  for (let more = 0; more < 3; more++) await page.tap('+')
  await page.tap('提交订单')
  await shop.pass()
  expect(page.text()).toContain('库存不足，仅剩 3 件')
  await page.tap('−')
  await page.tap('提交订单')
  await shop.pass()
  expect(await shop.orders()).toMatchObject([{ quantity: 3 }])
})

test('never calls an unknown outcome a failure, and confirms it without a second order', async () => {
  const page = await submitUnheard()
  expect(page.text()).toContain('订单结果待确认')
  await page.tap('+')
  await page.tap('确认订单结果')
  await shop.pass()
  expect(page.text()).toContain('此前已提交成功，没有重复下单')
  expect(await shop.orders()).toMatchObject([{ quantity: 1 }])
})

test('shows the order that already went through after a relaunch, and buys again only when asked', async () => {
  await submitUnheard()
  shop.relaunch()
  const page = await checkout('yunnan')
  await page.tap('提交订单')
  await shop.pass()
  expect(page.text()).toMatch(/上一笔订单已提交成功.*晨雾 意式拼配 × 1/)
  expect(await shop.orders()).toHaveLength(1)
  await page.tap('我还要再买一单')
  await page.tap('提交订单')
  await shop.pass()
  expect((await shop.orders()).map((order) => order.goodsId).sort()).toEqual(['house', 'yunnan'])
})

test('finishes an order that is left mid-retry, with a toast and no setData', async () => {
  const page = await checkout()
  shop.phone.script('unavailable', { delay: 500 })
  await page.tap('提交订单')
  await shop.pass()
  await shop.leave(page)
  const before = page.updates.length
  await shop.pass(3000)
  expect(page.updates).toHaveLength(before)
  expect(shop.phone.screen.history).toEqual(['toast: 下单成功'])
  expect(await shop.orders()).toHaveLength(1)
})

test("uses the home page's answer without a call, and the home page then shows the lower stock", async () => {
  const home = await shop.visit('home')
  const stock = () => home.data.home.result.goods.find((goods) => goods._id === 'huila').stock
  const before = stock()
  const page = await checkout('huila')
  expect(shop.phone.sends).toHaveLength(1)
  await page.tap('提交订单')
  await shop.pass()
  await home.show()
  await shop.pass()
  expect(stock()).toBe(before - 1)
})

test('loads its goods again on 再试一次, and says when they are gone', async () => {
  shop.phone.script({ error: -504002 })
  const page = await checkout('no-such-goods')
  await page.tap('再试一次')
  await shop.pass()
  expect(page.text()).toBe('商品已下架')
})
