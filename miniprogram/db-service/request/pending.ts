/** One client's view of the pending writes. */
import { unsent } from '../errors/classify'
import { createError, refuse } from '../errors/db-error'
import type { Host } from '../host/host'
import { capture } from '../transport/payload'
import { safely } from '../values/callbacks'
import { describe, isFunction } from '../values/guards'
import type { AutoSettler } from '../writes/auto-settle'
import type { Book } from '../writes/book'
import type { Courier } from '../writes/courier'
import type { Queue } from '../writes/queue'
import { belongsTo, toPendingWrite, type PendingWrite, type WriteRecord } from '../writes/record'
import { settle } from '../writes/settle'
import { check, checkName, ENQUEUE_RULES } from './options'
import type { Settings } from './settings'
import type { EnqueueOptions } from './types'

const DEFAULT_EXPIRY = 24 * 3600_000

export interface PendingApi {
  /** This account's pending writes, oldest first. */
  pendingWrites: () => PendingWrite[]
  /** Calls `listener` with the list now, and after each change. Unknown writes settle meanwhile. Returns what stops it. */
  watchWrites: (listener: (writes: PendingWrite[]) => void) => () => void
  /** Asks what became of a write, and never runs it. Resolves with the write as it ended. */
  settleWrite: (id: string) => Promise<PendingWrite>
  /** Forgets a write that the user has seen. Returns false for one that is not listed, or is on its way. */
  dismissWrite: (id: string) => boolean
  enqueue: (name: unknown, data?: unknown, options?: unknown) => Promise<{ id: string }>
}

export interface PendingTools {
  host: Host
  book: Book
  queue: Queue
  settings: Settings
  courier: Courier
  autoSettler: AutoSettler
}

export function createPendingApi({ host, book, queue, settings, courier, autoSettler }: PendingTools): PendingApi {
  const { ledger } = book
  const isListed = (write: WriteRecord) => belongsTo(write, settings.scope()) && !write.dismissedAt
  const view = (write: WriteRecord) => toPendingWrite(write, ledger.statusOf(write))
  const pendingWrites = () => [...ledger.all().values()].filter(isListed).map(view)

  function find(id: string): WriteRecord | undefined {
    const write = ledger.all().get(id)
    return write && isListed(write) ? write : undefined
  }

  return {
    pendingWrites,
    watchWrites(listener) {
      if (!isFunction(listener)) refuse(`watchWrites needs a function, not ${describe(listener)}`)
      let shown: string | undefined
      function notify(): void {
        const list = pendingWrites()
        const summary = list.map(({ id, status, error }) => `${id} ${status} ${error?.code}`).join()
        if (summary === shown) return
        shown = summary
        safely(listener, list)
      }
      ledger.all()
      const stops = [ledger.listen(notify), settings.listen(notify), autoSettler.hold()]
      notify()
      return () => stops.forEach((stop) => stop())
    },
    async settleWrite(id) {
      const write = find(id) ?? refuse(`settleWrite needs the id of a write in pendingWrites(), not ${describe(id)}`)
      await settle(host, book, courier, write, true)
      queue.review(write)
      return view(write)
    },
    dismissWrite(id) {
      const write = find(id)
      if (!write || !book.dismiss(write)) return false
      queue.review(write)
      return true
    },
    enqueue(name, data, options) {
      try {
        checkName(name)
        const { expiresIn = DEFAULT_EXPIRY, invalidates } = check<EnqueueOptions>(options, ENQUEUE_RULES)
        const { home, account, env } = settings.scope()
        const id = host.uniqueId()
        const payload = capture(host, data)
        queue.enqueue(courier, { id, home, account, env, name, payload, invalidates: invalidates?.slice() }, expiresIn)
        return Promise.resolve({ id })
      } catch (error) {
        const subject = { name: typeof name === 'string' ? name : '', messages: settings.values.messages }
        return Promise.reject(createError(unsent(error), subject))
      }
    },
  }
}
