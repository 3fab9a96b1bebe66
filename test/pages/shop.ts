import { createLocalCloud } from 'wx-db-service/testing'
import { usePhone } from './harness'

/** The sample's real pages on a phone, and its real functions in a local cloud. */
export function useShop() {
  let cloud
  beforeAll(async () => void (cloud = await createLocalCloud({ functionsRoot: 'cloudfunctions', timeLimit: 20_000 })))
  afterAll(() => cloud.close())
  const kit = usePhone(() => cloud)

  return Object.assign(kit, {
    async visit(name, query?) {
      const page = await kit.open(`miniprogram/pages/${name}/index`, query)
      await kit.pass()
      return page
    },
    orders: async () => (await cloud.read('orders')).filter((order) => order.openid === kit.openid),
    insertOrders: (orders) =>
      cloud.insert(
        'orders',
        orders.map((order) => ({ ...order, openid: kit.openid })),
      ),
  })
}
