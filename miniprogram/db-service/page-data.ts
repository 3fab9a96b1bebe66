import type { PageInstance } from './platform'
import type { CancelToken, LoadState } from './types'
import { merge } from './util'

/** Changes one key's state, and adds `rows` to its `items`. Resolves once that has been sent. */
export type Update = (key: string, changes: Partial<LoadState>, rows?: readonly unknown[]) => Promise<void>

/** Writes states into a page's data: one `setData` a tick, holding only what differs. */
export function createUpdate(page: PageInstance, leaving: CancelToken): Update {
  const pending = new Map<string, [changes: Partial<LoadState>, rows: unknown[]]>()
  let sent: Promise<void>

  function flush(): void {
    const patch: Record<string, unknown> = {}
    for (const [key, [changes, rows]] of pending) {
      const current = page.data[key] as (LoadState & Record<string, unknown>) | undefined
      if (changes.items) changes.items = changes.items.concat(rows.splice(0))
      if (current && current.status) {
        // miniprogram-simulate passes a path's update on to a child only if the object is a new one.
        page.data[key] = merge(current)
        for (const [field, value] of Object.entries(changes))
          if (JSON.stringify(value) !== JSON.stringify(current[field])) patch[`${key}.${field}`] = value
        rows.forEach((row, index) => (patch[`${key}.items[${current.items!.length + index}]`] = row))
      } else patch[key] = changes
    }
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
