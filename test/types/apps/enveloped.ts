import { expectTypeOf } from 'expect-type'
import { configure, createClient, dbRequest, envelopes, type PageMethods } from 'wx-db-service'

declare module 'wx-db-service' {
  interface CloudFunctions {
    getCart(): { code: 0; data: { count: number } } | { code: 1; message: string }
    getCode(): { code: 0; url: string }
  }
  interface Configured {
    unwrap: true
  }
}

configure({ unwrap: envelopes.code(0) })

export async function results(page: PageMethods) {
  expectTypeOf((await dbRequest('getCart')).result).toEqualTypeOf<{ count: number }>()
  expectTypeOf((await dbRequest('getCode')).result).toEqualTypeOf<{ code: 0; url: string }>()
  expectTypeOf((await page.dbLoad('cart', 'getCart')).result).toEqualTypeOf<{ count: number } | null>()
  expectTypeOf((await dbRequest('getCart', {}, { unwrap: ({ code }) => code })).result).toEqualTypeOf<0 | 1>()

  const opening = createClient({ unwrap: envelopes.code(0) })
  expectTypeOf((await opening.dbRequest('getCart')).result).toEqualTypeOf<{ count: number }>()
  expectTypeOf((await createClient().dbRequest('getCart')).result.code).toEqualTypeOf<0 | 1>()
}
