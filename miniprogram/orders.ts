/** What the checkout and `<pending-orders>` both do with orders. */
import { setCache, type PendingWrite } from './db-service/index'
import type { Order } from './shop'

export const isOrder = (write: PendingWrite) => write.name === 'createOrder'

/** Opens 订单 on this order at once, however slow the list's own refresh is. */
export async function showOrder(order: Order): Promise<void> {
  setCache('getMyOrders', {}, (page = { rows: [], next: null }) =>
    page.rows.some(({ _id }) => _id === order._id) ? page : { ...page, rows: [order, ...page.rows] },
  )
  await wx.switchTab({ url: '/pages/orders/index' })
  await wx.pageScrollTo({ scrollTop: 0, duration: 0 })
}
