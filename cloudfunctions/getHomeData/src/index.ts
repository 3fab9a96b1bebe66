import type { Goods, Home } from '../../../miniprogram/shop'
import { db, rowsOf, type Input } from '../../database'
import { seed } from '../../seed'

export async function main({ city }: Input): Promise<Home> {
  await seed('goods')
  return {
    delivery: city === '上海' ? '同城配送，今日送达' : '快递包邮，次日送达',
    goods: await rowsOf<Goods>(db.collection('goods').orderBy('price', 'asc')),
  }
}
