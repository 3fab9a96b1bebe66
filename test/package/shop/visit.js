/** The shop's own Jest test, which runs against the installed package. */
const { createLocalCloud, createPhone, mountPage } = require('wx-db-service/testing')

let cloud
afterEach(() => cloud.close())

test('five taps and a lost reply leave one order', async () => {
  cloud = await createLocalCloud({ functionsRoot: 'cloudfunctions', collections: { orders: [] } })
  const phone = createPhone(cloud).install()
  const page = await mountPage('miniprogram/pages/order/index')
  await page.waitFor('订单数：0')

  phone.script({ ran: true, error: -501002 })
  for (let taps = 0; taps < 5; taps++) await page.tap('下单')
  await page.waitFor('订单数：1')
  expect(phone.sends.filter(({ name }) => name === 'placeOrder').length).toBeGreaterThan(1)
  expect(await cloud.read('orders')).toEqual([{ _id: expect.any(String), item: '咖啡', openid: 'test-openid' }])
}, 40_000)
