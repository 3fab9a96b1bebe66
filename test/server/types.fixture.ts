/** Compiled by types.test.ts, and never run. */
import { expectTypeOf } from 'expect-type'
import cloud from 'wx-server-sdk'
import { atMostOnce, exactlyOnce, sweepReceipts } from '../../server'

export const createOrder = exactlyOnce(
  cloud,
  async (event: { item: string }, { db, openid }) => {
    expectTypeOf(openid).toEqualTypeOf<string | undefined>()
    const goods = db.collection<{ stock: number }>('goods').doc(event.item)
    const { stock } = (await goods.get()).data
    await goods.update({ data: { stock: db.command.inc(-1), soldAt: db.serverDate({ offset: 0 }) } })
    expectTypeOf(
      (
        await db
          .collection('goods')
          .where({ stock: db.command.gt(0) })
          .count()
      ).total,
    ).toBeNumber()
    return { stock }
  },
  { key: (event) => event.item },
)
expectTypeOf(createOrder).toEqualTypeOf<(event: { item: string }, context?: unknown) => Promise<{ stock: number }>>()

const existing = (event: { code: string }, context: { request_id: string }) => event.code + context.request_id
expectTypeOf(atMostOnce(cloud, existing)).toEqualTypeOf<
  (event: { code: string }, context?: unknown) => Promise<string>
>()

expectTypeOf(exactlyOnce(cloud, existing)).toEqualTypeOf(atMostOnce(cloud, existing))

export const untyped = exactlyOnce(
  cloud,
  async (event, { db }) => (await db.collection('a').doc(event.id).get()).data.name,
)

expectTypeOf(sweepReceipts(cloud)).resolves.toEqualTypeOf<{ removed: number; done: boolean }>()

// @ts-expect-error -- a database is not the SDK
exactlyOnce(cloud.database(), () => {})
