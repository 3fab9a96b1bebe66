import type { PageInstance } from './platform'
import type { LoadState } from './types'

/** Changes one key's state, and adds `rows` to its `items`. Resolves once that has been sent. */
export type Update = (key: string, changes: Partial<LoadState>, rows?: readonly unknown[]) => Promise<void>

const isEqual = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b)

/** Writes states into a page's data: one `setData` a tick, holding only what differs. */
export function createUpdate(page: PageInstance, hasLeft: () => boolean): Update {
  const pending = new Map<string, [changes: Partial<LoadState>, rows: unknown[]]>()
  let sent: Promise<void>

  function flush(): void {
    const patch: Record<string, unknown> = {}
    for (const [key, [changes, rows]] of pending) {
      const current = page.data[key] as (LoadState & Record<string, unknown>) | undefined
      if (changes.items) changes.items = changes.items.concat(rows.splice(0))
      if (current && current.status) {
        for (const [field, value] of Object.entries(changes))
          if (!isEqual(current[field], value)) patch[`${key}.${field}`] = value
        rows.forEach((row, index) => (patch[`${key}.items[${current.items!.length + index}]`] = row))
      } else patch[key] = changes
    }
    pending.clear()
    if (!hasLeft() && Object.keys(patch).length) page.setData(patch)
  }

  return (key, changes, rows = []) => {
    if (!pending.size) sent = Promise.resolve().then(flush)
    const [earlier, earlierRows] = pending.get(key) || [{}, []]
    pending.set(key, [Object.assign(earlier, changes), changes.items ? [] : earlierRows.concat(rows)])
    return sent
  }
}
