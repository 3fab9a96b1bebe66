import { expectTypeOf } from 'expect-type'
import {
  checkStatus,
  configure,
  dbRequest,
  dbTask,
  envelopes,
  isDbError,
  realtimeLog,
  singleFlight,
} from 'wx-db-service'
import type { Outcome } from 'wx-db-service'

interface Cart {
  count: number
}

export async function requests(name: string, cart: Cart) {
  expectTypeOf((await dbRequest(name)).result).toBeAny()
  expectTypeOf((await dbRequest('any', cart, { unwrap: envelopes.code(0) })).result).toBeAny()
  expectTypeOf((await dbRequest('any', {}, { unwrap: envelopes.success })).result).toBeAny()
  expectTypeOf((await dbRequest('any', {}, { unwrap: (raw): Cart => raw.cart })).result).toEqualTypeOf<Cart>()
  await dbRequest('login', ({ attempt }) => ({ attempt }))
  // @ts-expect-error -- a misspelt option
  await dbRequest('any', {}, { timeOut: 1 })
  // @ts-expect-error -- no such policy
  await dbRequest('any', {}, { idempotent: 'write' })
}

export async function tasks() {
  const upload = await dbTask('upload', () => wx.cloud.uploadFile({ cloudPath: 'a', filePath: 'b' }))
  expectTypeOf(upload.result.fileID).toEqualTypeOf<string>()
  const stock = await dbTask('stock', () => wx.cloud.callContainer({ path: '/' }).then(checkStatus), {
    unwrap: (reply) => reply.statusCode,
  })
  expectTypeOf(stock.result).toEqualTypeOf<number>()
  // @ts-expect-error -- a task has no token
  await dbTask('upload', () => 1, { idempotent: 'token' })
}

configure({ cloud: wx.cloud, account: null, unwrap: envelopes.success, onEvent: realtimeLog() })
configure({ messages: { TIMEOUT: 'Slow' }, ready: () => wx.login() })
// @ts-expect-error -- it is for one call only
configure({ cache: true })

export const outcomeOf = (error: unknown): Outcome | undefined => (isDbError(error) ? error.outcome : undefined)

expectTypeOf(singleFlight(async (id: string) => id.length)('茶')).resolves.toEqualTypeOf<number | undefined>()
