import { createLocalCloud, mountApp } from 'wx-db-service/testing'
import { usePhone } from './harness'

/** The sample's real app on a phone, and its real functions in a local cloud. Each test is a new buyer. */
export function useShop() {
  let cloud, app
  beforeAll(async () => void (cloud = await createLocalCloud({ functionsRoot: 'cloudfunctions', timeLimit: 20_000 })))
  afterAll(() => cloud.close())
  const kit = usePhone(() => cloud)
  const mine = async (collection) => (await cloud.read(collection)).filter((row) => row.openid === kit.openid)

  /** Takes a step, lets a good network answer, and gives the page that is then on top. */
  async function step(action) {
    await action
    await kit.pass()
    return app.page
  }

  return Object.assign(kit, {
    /** Opens one page with nothing under it, as a shared link does. */
    async visit(name, query?) {
      const page = await kit.open(`miniprogram/pages/${name}/index`, query)
      app = page.app
      await kit.pass()
      return page
    },
    enter: () => step(mountApp('miniprogram').then((mounted) => (app = mounted))),
    go: (name, query = '') => step(app.open(`/pages/${name}/index${query}`)),
    back: () => step(app.back()),
    restart: (name = 'home') => step(app.relaunch(`/pages/${name}/index`)),
    tap: (target) => step(app.page.tap(target)),
    text: () => app.page.text(),
    sendsTo: (name) => kit.phone.sends.filter((send) => send.name === name),

    orders: () => mine('orders'),
    saves: async () => (await mine('saves')).map((save) => save.articleId),
    insertOrders: (orders) =>
      cloud.insert(
        'orders',
        orders.map((order) => ({ ...order, openid: kit.openid })),
      ),
  })
}
