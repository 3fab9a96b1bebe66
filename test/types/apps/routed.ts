import { expectTypeOf } from 'expect-type'
import { dbEnqueue, dbRequest, setCache, type PageMethods, type Routes } from 'wx-db-service'

declare module 'wx-db-service' {
  interface CloudFunctions {
    api: Routes<
      'action',
      {
        listOrders(data: { page?: number }): Promise<{ id: string; placedAt: Date }[]>
        createOrder(data: { item: string }): { orderId: string }
        ping(): 'pong'
      }
    >
    getHome(data: { city: string }): { title: string }
  }
}

export async function routes(page: PageMethods) {
  const list = await dbRequest('api', { action: 'listOrders' }, { cache: true })
  expectTypeOf(list.result).toEqualTypeOf<{ id: string; placedAt: string }[]>()
  const order = await dbRequest('api', { action: 'createOrder', item: '茶' }, { idempotent: 'token' })
  expectTypeOf(order.result).toEqualTypeOf<{ orderId: string }>()
  expectTypeOf((await dbRequest('api', { action: 'ping' })).result).toEqualTypeOf<'pong'>()
  expectTypeOf((await dbRequest('getHome', { city: '上海' })).result).toEqualTypeOf<{ title: string }>()
  const loaded = await page.dbLoad('count', 'api', { action: 'listOrders' }, { select: (orders) => orders.length })
  expectTypeOf(loaded.result).toEqualTypeOf<number | null>()
  await dbEnqueue('api', { action: 'createOrder', item: '茶' }, { expiresIn: 1000 })
  setCache('api', { action: 'listOrders' }, (earlier) => earlier?.filter(({ id }) => id !== 'A1'))

  // @ts-expect-error -- no such route
  await dbRequest('api', { action: 'listOrder' })
  // @ts-expect-error -- this route needs an item
  await dbRequest('api', { action: 'createOrder' })
  // @ts-expect-error -- so does a queued write
  await dbEnqueue('api', { action: 'createOrder' })
  // @ts-expect-error -- not this function's result
  setCache('getHome', { city: '上海' }, { title: 7 })
}
