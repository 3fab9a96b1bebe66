import type { Goods, Home } from '../../../miniprogram/shop'
import { db, rowsOf, type Input } from '../../database'
import { seed } from '../../seed'

export async function main({ city }: Input): Promise<Home> {
  // Every order starts from this answer, so what an order needs is made here, and createOrder stays light.
  await seed('goods', 'orders', 'db_service_receipts')
  return {
    delivery: city === '上海' ? '同城配送，今日送达' : '快递包邮，次日送达',
    goods: await rowsOf<Goods>(db.collection('goods').orderBy('price', 'asc')),
  }
}
