import { expectTypeOf } from 'expect-type'
import { createClient, dbRequest, envelopes, type DataOf, type ResultOf } from 'wx-db-service'

declare module 'wx-db-service' {
  interface CloudFunctions {
    getHome(data: { city: string }): { title: string; openedAt: Date; tags?: string[] }
    ping(): Promise<'pong'>
    search(data: { words?: string }): string[]
    getCart(): { code: 0; data: { count: number } } | { code: 1; message: string }
    getUser(): { success: boolean; data?: { name: string } }
  }
}

export async function names() {
  // @ts-expect-error -- no such function
  await dbRequest('getHom', { city: '上海' })
  // @ts-expect-error -- another client knows the same functions
  await createClient().dbRequest('getHom', { city: '上海' })
}

export async function data() {
  expectTypeOf<DataOf<'getHome'>>().toEqualTypeOf<{ city: string }>()
  await dbRequest('ping')
  await dbRequest('ping', null, { cache: true })
  await dbRequest('search')
  await dbRequest('getHome', async ({ attempt }) => ({ city: `${attempt}` }))
  // @ts-expect-error -- the data is required
  await dbRequest('getHome')
  // @ts-expect-error -- a wrong type
  await dbRequest('getHome', { city: 21 })
  // @ts-expect-error -- a misspelt field
  await dbRequest('search', { word: '茶' })
  // @ts-expect-error -- a wrong type, from a function
  await dbRequest('getHome', () => ({ city: 21 }))
}

export async function results() {
  const { result } = await dbRequest('getHome', { city: '上海' })
  expectTypeOf(result).toEqualTypeOf<{ title: string; openedAt: string; tags?: string[] }>()
  expectTypeOf<ResultOf<'ping'>>().toEqualTypeOf<'pong'>()
  await dbRequest(
    'search',
    {},
    { onState: (state) => expectTypeOf(state.result).toEqualTypeOf<string[] | undefined>() },
  )
  // @ts-expect-error -- the variable's type cannot change the result's
  const wrong: { result: number } = await dbRequest('ping')
  return wrong
}

export async function unwrapped() {
  const title = await dbRequest('getHome', { city: '上海' }, { unwrap: (home) => home.title })
  expectTypeOf(title.result).toEqualTypeOf<string>()
  const cart = await dbRequest('getCart', {}, { unwrap: envelopes.code(0) })
  expectTypeOf(cart.result).toEqualTypeOf<{ count: number }>()
  const user = await dbRequest('getUser', {}, { unwrap: envelopes.success })
  expectTypeOf(user.result).toEqualTypeOf<{ name: string }>()
}
