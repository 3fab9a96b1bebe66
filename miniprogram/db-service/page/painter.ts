/** Writes loads' states into a page's data: once a tick, and only what differs. */
import type { LoadState } from '../query/types'
import { soon } from '../values/callbacks'
import type { Data } from '../values/guards'
import { diff, toBatches, type Change } from './patch'

/** A page or component, as its behavior sees it. */
export interface PageInstance {
  data: Data
  setData(patch: Data): void
}

export interface Painter {
  /** Draws the state that `read` gives at the end of this tick. */
  paint(key: string, read: () => LoadState): void
  /** Resolves once all that is due has been drawn. */
  painted(): Promise<void>
  stop(): void
}

/** A key can be a path, such as `tabs[0].list`. */
export const DATA_KEY = /^[^.[\]\s]+(\.[^.[\]\s]+|\[\d+\])*$/

/** Whether `rows` is `earlier` with more rows after them. */
const isExtension = (rows: unknown[], earlier: unknown[]) => earlier.every((row, index) => row === rows[index])

export function createPainter(page: PageInstance): Painter {
  const due = new Map<string, () => LoadState>()
  const drawn = new Map<string, LoadState>()
  let flushed = Promise.resolve()
  let isStopped = false

  function addChanges(key: string, state: LoadState, changes: Change[]): void {
    const steps = key.match(/[^.[\]]+/g)!
    const current = steps.reduce<Data | undefined>((parent, step) => parent?.[step] as Data, page.data) as
      LoadState | undefined
    const before = drawn.get(key)
    drawn.set(key, state)
    const hasContent = current?.result != null || current?.items?.length
    if (!current || !before || !hasContent || 'items' in state !== 'items' in current)
      return void changes.push([key, state])

    // What has not changed since it was drawn is left alone, with whatever the page itself has made of it.
    for (const field of Object.keys(state) as (keyof LoadState)[]) {
      const [path, value] = [`${key}.${field}`, state[field]]
      if (value === before[field]) continue
      const kept = before.items?.length
      if (field === 'items' && kept && isExtension(state.items!, before.items!))
        state
          .items!.slice(kept)
          .forEach((row, index) => changes.push([`${path}[${current.items!.length + index}]`, row]))
      else diff(path, current[field], value, changes)
    }
    // miniprogram-simulate passes a value on to a child only if it is another object.
    const [root] = steps as [string]
    if (steps.length === 1) page.data[root] = { ...current }
  }

  function flush(): void {
    const changes: Change[] = []
    const reads = [...due]
    due.clear()
    if (isStopped) return
    for (const [key, read] of reads) addChanges(key, read(), changes)
    for (const batch of toBatches(changes)) page.setData(batch)
  }

  return {
    paint(key, read) {
      if (!due.size) flushed = soon(flush).catch(console.error)
      due.set(key, read)
    },
    painted: () => flushed,
    stop: () => void (isStopped = true),
  }
}
