import type { Listing, Order } from '../../../miniprogram/shop'
import { cloud, type Input } from '../../database'
import { readPage } from '../../paging'
import { seed } from '../../seed'

export async function main({ after }: Input): Promise<Listing<Order>> {
  const { OPENID, SOURCE } = cloud.getWXContext()
  // For any other caller, a warm instance may still hold the previous user's OPENID.
  if (!OPENID || !['wx_client', 'wx_devtools'].includes(SOURCE ?? ''))
    throw new Error('getMyOrders must be called from the mini-program.')
  await seed('orders')
  return readPage('orders', [{ openid: OPENID }], after)
}
