import type { Link } from '../link'
import type { AppProcess } from '../process'
import { changesBetween, type Change } from './changes'
import type { Document } from './types'

export interface WatchOptions {
  onChange(this: void, snapshot: { id: number; type?: 'init'; docs: Document[]; docChanges: Change[] }): void
  onError(this: void, error: unknown): void
}

/** Gives two copies of the watched rows, since the page may edit the one that it is given. */
type ReadRows = (first: boolean) => Promise<[kept: Document[], given: Document[]]>

/** Follows a query by reading it again whenever the database changes, and on coming back online. */
export function watch(app: AppProcess, link: Link, read: ReadRows, options: WatchOptions) {
  const deliver = app.inbox()
  let rows: Document[] | undefined
  let snapshots = 0
  let closed = false
  let queued = false
  let reading = Promise.resolve()

  function close(): void {
    closed = true
    stopFollowing()
  }

  async function look(): Promise<void> {
    queued = false
    if (closed) return
    const [kept, docs] = await read(!rows)
    const docChanges = changesBetween(rows, docs, snapshots)
    if (rows && !docChanges.length) return
    const snapshot = { id: snapshots++, ...(!rows && { type: 'init' as const }), docs, docChanges }
    rows = kept
    // Outside this promise, so that a throw in the page is not taken for a failure of the watch.
    void Promise.resolve().then(() => deliver(() => closed || options.onChange(snapshot)))
  }

  function refresh(): void {
    if (queued) return
    queued = true
    reading = reading.then(look).catch((error) => {
      if (closed) return
      close()
      deliver(() => options.onError(error))
    })
  }

  const stopFollowing = link.follow(refresh)
  refresh()
  return { close: () => Promise.resolve(close()) }
}
