/** A buyer taps five times and the first reply is lost. Prints what the page and the database end with. */
const { createLocalCloud, createPhone, mountPage } = require('wx-db-service/testing')

async function visit() {
  const cloud = await createLocalCloud({ functionsRoot: 'cloudfunctions', collections: { orders: [] }, mongoUrl: '' })
  const phone = createPhone(cloud)
  try {
    phone.install()
    const page = await mountPage('miniprogram/pages/order/index')
    await page.waitFor('订单数：0', 20_000)
    phone.script({ error: -501002, ran: true })
    for (let taps = 0; taps < 5; taps++) await page.tap('下单')
    await page.waitFor(() => page.data.orders.result > 0, 20_000)
    const sends = phone.sends.filter(({ name }) => name === 'placeOrder').length
    console.log(JSON.stringify({ shown: page.text('.count'), orders: await cloud.read('orders'), sends }))
  } finally {
    phone.close()
    await cloud.close()
  }
}

visit()
