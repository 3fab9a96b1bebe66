import type { Listing, Order } from '../../../miniprogram/shop'
import { callerOf } from '../../../server/index'
import { cloud, type Input } from '../../database'
import { readPage } from '../../paging'
import { seed } from '../../seed'

export async function main({ after }: Input, context: unknown): Promise<Listing<Order>> {
  // On a warm instance, `getWXContext()` may still show the previous user.
  const { openid } = callerOf(cloud, context)
  if (!openid) throw new Error('getMyOrders must be called from the mini-program.')
  await seed('orders')
  return readPage('orders', [{ openid }], after)
}
