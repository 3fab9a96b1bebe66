import { expectTypeOf } from 'expect-type'
import { dbRequest } from 'wx-db-service'
import { atMostOnce, exactlyOnce } from 'wx-db-service/server'

declare const cloud: Parameters<typeof exactlyOnce>[0]

export const createOrder = exactlyOnce(cloud, async (event: { item: string; count: number }, { token }) => ({
  token,
  total: event.count * 18,
  placedAt: new Date(),
}))
export const sendCode = atMostOnce(cloud, async (event: { phone: string }) => void event.phone)
export const listOrders = async (event: { page?: number }, context: { request_id: string }) => [
  { id: context.request_id, page: event.page },
]

declare module 'wx-db-service' {
  interface CloudFunctions {
    createOrder: typeof createOrder
    sendCode: typeof sendCode
    listOrders: typeof listOrders
  }
}

export async function calls() {
  const { result } = await dbRequest('createOrder', { item: '茶', count: 1 }, { idempotent: 'token' })
  expectTypeOf(result.total).toEqualTypeOf<number>()
  expectTypeOf(result.placedAt).toEqualTypeOf<string>()
  expectTypeOf((await dbRequest('listOrders')).result[0].id).toEqualTypeOf<string>()
  await dbRequest('sendCode', { phone: '13800000000' })
  // @ts-expect-error -- the handler needs a count
  await dbRequest('createOrder', { item: '茶' })
  // @ts-expect-error -- the handler needs a text
  await dbRequest('sendCode', { phone: 13800000000 })
}
