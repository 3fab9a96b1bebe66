import { median } from 'simple-statistics'
import { launchFeed, type FEEDS } from '../contenders'
import { createFeedPage, postsOf } from '../model/feed'
import { atMost, type Section } from '../report'
import { cpuTime, rig } from './rig'

const ROWS = 2000
const FRAME = 1000 / 60
/** One field's path and value, with room for the state's own fields. */
const MOST_BYTES = 200

/** Returns what likes one more post, and times that tap up to its first `setData`. */
async function openList(label: keyof typeof FEEDS) {
  const stored = new Set<number>()
  let patches: { patch: object; at: number }[] = []
  const { open, realm } = rig(
    (phone) => launchFeed(label, phone),
    ({ id }): unknown => (id === undefined ? realm.own(postsOf(ROWS, stored)) : !!stored.add(id as number)),
  )
  const page = createFeedPage((patch) => patches.push({ patch, at: cpuTime() }))
  const like = open(page, { timeout: 10_000, firstDelay: 200 })
  await new Promise(setImmediate)

  return async (id: number) => {
    patches = []
    const tappedAt = cpuTime()
    await like(id)
    await new Promise(setImmediate)
    if (!page.data.feed?.result?.[id]?.liked) throw new Error(`${label} does not show the like.`)
    const bytes = Buffer.byteLength(patches.map(({ patch }) => JSON.stringify(patch)).join(''))
    return { took: patches[0]!.at - tappedAt, bytes }
  }
}

/** One like in a long list. The bytes include the refresh that follows it. */
export const measure: Section = async ({ quick }) => {
  const rows: [label: string, ms: number, bytes: number][] = []
  for (const label of ['TanStack Query, as its guide has it', 'wx-db-service'] as const) {
    const like = await openList(label)
    const taps = []
    for (let id = 1; id <= (quick ? 11 : 41); id++) taps.push(await like(ROWS - id))
    rows.push([label, median(taps.map(({ took }) => took)), Math.max(...taps.map(({ bytes }) => bytes))])
  }
  const [, took, bytes] = rows.at(-1)!
  return {
    tables: [{ id: 'long-list', head: ['One like in 2,000 rows', 'Tap to `setData`, ms', 'Bytes to `setData`'], rows }],
    goals: [atMost('Tap to `setData`, ms', took, FRAME), atMost('Bytes to `setData`', bytes, MOST_BYTES)],
  }
}
