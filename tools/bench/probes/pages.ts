import { setTimeout as sleep } from 'node:timers/promises'
import type { PageMethods } from '../../../miniprogram/db-service/index'
import { mountPage } from '../../../testing/page'
import { createPhone, inlineCloud } from '../../../testing/phone'
import { atMost, times, type Section } from '../report'

const PAGES = 100
const LATENCY = 5
/** A state's own fields may add this much to a result. */
const MOST_TO_RESULT = 1.2

const feed = ({ page }: { page: number }) => ({
  rows: Array.from({ length: 20 }, (_, row) => ({
    id: 10_000 + 20 * page + row,
    title: '手冲咖啡入门',
    summary: '水温和研磨'.repeat(8),
  })),
  next: page + 1,
})
type Feed = ReturnType<typeof feed>

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value))

/** What `dbLoad` and `dbLoadMore` hand to `setData`, on the real component runtime. */
export const measure: Section = async () => {
  const phone = createPhone(inlineCloud({ feed }))
  phone.faults = () => ({ delay: LATENCY })
  phone.install()
  const page = await mountPage('tools/bench/probes/page/index')
  const methods = page.instance as PageMethods
  const resultBytes = bytesOf(feed({ page: 1 }))

  async function cost(load: () => Promise<unknown>) {
    await load()
    await sleep(LATENCY)
    const updates = page.updates.splice(0)
    return { calls: updates.length, bytes: updates.reduce((sum, update) => sum + bytesOf(update), 0) }
  }

  const load = (key: string) => () => methods.dbLoad(key, 'feed', { page: 1 }, { cache: true })
  const loads = {
    'A load': await cost(load('first')),
    'A load that the cache paints first': await cost(load('second')),
  }

  const paging = { items: ({ rows }: Feed) => rows, next: ({ next }: Feed) => ({ page: next }) }
  const pages = [await cost(() => methods.dbLoad('feed', 'feed', { page: 1 }, { paging }))]
  while (pages.length < PAGES) pages.push(await cost(() => methods.dbLoadMore('feed')))
  const shown = (page.data as { feed: { items: unknown[] } }).feed.items.length
  if (shown !== 20 * PAGES) throw new Error(`The list holds ${shown} rows.`)
  phone.close()

  const listed = [
    ...Object.entries(loads),
    ...[1, 2, 10, PAGES].map((n) => [`Page ${n} of a list`, pages[n - 1]!] as const),
  ]
  const rows = listed.map(([label, { calls, bytes }]) => [label, calls, bytes, times(bytes / resultBytes)])
  const most = (field: 'calls' | 'bytes') => Math.max(...pages.map((cost) => cost[field]))
  return {
    tables: [{ id: 'pages', head: ['20 rows', '`setData` calls', 'Bytes', "To the result's bytes"], rows }],
    goals: [
      atMost('`setData` calls for any page', most('calls'), 2),
      atMost("Bytes for any page, to the result's", most('bytes') / resultBytes, MOST_TO_RESULT),
      ...Object.entries(loads).map(([label, { bytes }]) =>
        atMost(`${label}, bytes to the result's`, bytes / resultBytes, MOST_TO_RESULT),
      ),
    ],
  }
}
