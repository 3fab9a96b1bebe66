/** One contender's run. */
import { join } from 'node:path'
import { countBy, range } from 'lodash'
import { dice } from '../bench/model/random'
import { audit, suspects, type Goods, type Order } from './audit'
import { shop } from './buyer'
import { createWorld } from './world'

export const FUNCTIONS = join(__dirname, 'functions')

/** Enough that races, sold-out goods and waits behind an orphaned lock are all common. */
const INTENTS_PER_PHONE = 20
const INTENTS_PER_ITEM = 40
/** A local purchase takes about 20 ms, and is made to look like the 200 ms of a real one. */
const SPEED = 10

export async function soak(contender: string, size: number, seed: string) {
  const phones = Math.ceil(size / INTENTS_PER_PHONE)
  const items = Math.ceil(size / INTENTS_PER_ITEM)
  const luck = dice(seed, 'stock')
  // An intent asks for two units on average, so about half of the items sell out.
  const goods = range(items).map((n): Goods => {
    const initial = Math.round(2 * INTENTS_PER_ITEM * (0.6 + 0.8 * luck.uniform()))
    return { _id: `item-${n}`, initial, stock: initial }
  })
  const collections = { goods, orders: [], idempotency: [] }
  const world = await createWorld({ functionsRoot: FUNCTIONS, collections, maxInstances: 6, speed: SPEED })
  try {
    const faults: Record<string, number> = {}
    const plan = { contender, seed, items, tally: (what: string) => void (faults[what] = (faults[what] ?? 0) + 1) }
    const buyers = range(phones).map((n) => shop(world, `buyer-${n}`, Math.floor((size + n) / phones), plan))
    const intents = (await world.run(Promise.all(buyers))).flat()
    const orders = await world.cloud.read<Order>('orders')
    return {
      contender,
      intents: intents.length,
      orders: orders.length,
      endings: countBy(intents, ({ ending }) => ending ?? 'gave up'),
      errors: countBy(intents.flatMap(({ errors }) => errors)),
      faults,
      suspects: suspects(intents, orders),
      violations: audit(intents, orders, await world.cloud.read<Goods>('goods')),
    }
  } finally {
    await world.cloud.close()
  }
}

export type SoakResult = Awaited<ReturnType<typeof soak>>
