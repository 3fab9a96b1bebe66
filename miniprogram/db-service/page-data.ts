import type { PageInstance } from './platform'
import type { CancelToken, LoadState } from './types'
import { merge } from './util'

type Data = PageInstance['data']

/** Changes one key's state, and adds `rows` to its `items`. Resolves once that has been sent. */
export type Update = (key: string, changes: Partial<LoadState>, rows?: readonly unknown[]) => Promise<void>

/** Writes states into a page's data: one `setData` a tick, holding only what differs. */
export function createUpdate(page: PageInstance, leaving: CancelToken): Update {
  const pending = new Map<string, [changes: Partial<LoadState>, rows: unknown[]]>()
  let sent: Promise<void>

  function flush(): void {
    const patch: Record<string, unknown> = {}
    pending.forEach(([changes, rows], key) => {
      // A key can be a path, such as tabs[0].
      const current = key
        .match(/[^.[\]]+/g)!
        .reduce((parent, step) => parent && (parent[step] as Data), page.data) as Partial<LoadState> & Data
      if (changes.items) changes.items = changes.items.concat(rows.splice(0))
      // Whole, unless that would send a result again: miniprogram-simulate passes no path's update on to a child.
      if (!current || !current.result) return void (patch[key] = merge(current, changes))
      for (const [field, value] of Object.entries(changes))
        if (JSON.stringify(value) !== JSON.stringify(current[field])) patch[`${key}.${field}`] = value
      rows.forEach((row, index) => (patch[`${key}.items[${current.items!.length + index}]`] = row))
    })
    pending.clear()
    if (!leaving.cancelled && Object.keys(patch).length) page.setData(patch)
  }

  return (key, changes, rows = []) => {
    if (!pending.size) sent = Promise.resolve().then(flush)
    const [earlier, earlierRows] = pending.get(key) || [{}, []]
    pending.set(key, [Object.assign(earlier, changes), changes.items ? [] : earlierRows.concat(rows)])
    return sent
  }
}
