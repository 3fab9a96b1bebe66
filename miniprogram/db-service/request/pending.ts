/** One client's view of the pending writes. */
import { classify, unsent } from '../errors/classify'
import { createError, refuse, type DbError } from '../errors/db-error'
import { withOutcome } from '../errors/failure'
import { messageFor } from '../errors/messages'
import type { Host } from '../host/host'
import { capture, type Payload } from '../transport/payload'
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

/** A watcher's own copy of an entry, and the state that it shows. */
interface Copy {
  entry: PendingWrite
  status: string
  code?: string
}

export function createPendingApi({ host, book, queue, settings, courier, autoSettler }: PendingTools): PendingApi {
  const { ledger } = book
  const isListed = (write: WriteRecord) => belongsTo(write, settings.scope()) && !write.dismissedAt
  const view = (write: WriteRecord) => toPendingWrite(write, ledger.statusOf(write))
  const listed = () => [...ledger.all().values()].filter(isListed)

  function find(id: string): WriteRecord | undefined {
    const write = ledger.all().get(id)
    return write && isListed(write) ? write : undefined
  }

  /** Returns what tells `listener` the list, if it has changed. */
  function createWatcher(listener: (writes: PendingWrite[]) => void): () => void {
    // An entry is copied again only when it has changed, so that a long queue is cheap to watch.
    const copies = new WeakMap<WriteRecord, Copy>()
    let shown: Copy[] | undefined
    let isTelling = false

    function copyFor(write: WriteRecord): Copy {
      const [status, code] = [ledger.statusOf(write), write.error?.code]
      let copy = copies.get(write)
      if (copy?.status !== status || copy.code !== code)
        copies.set(write, (copy = { status, code, entry: view(write) }))
      return copy
    }

    return function notify() {
      // A change that the listener makes is told after it has returned, or the older list would be its last.
      if (isTelling) return
      const list = listed().map(copyFor)
      if (list.length === shown?.length && list.every((copy, index) => copy === shown![index])) return
      shown = list
      isTelling = true
      safely(
        listener,
        list.map(({ entry }) => ({ ...entry })),
      )
      isTelling = false
      notify()
    }
  }

  return {
    pendingWrites: () => listed().map(view),
    watchWrites(listener) {
      if (!isFunction(listener)) refuse(`watchWrites needs a function, not ${describe(listener)}`)
      let isWatching = true
      const notify = createWatcher((writes) => isWatching && listener(writes))
      ledger.all()
      const stops = [ledger.listen(notify), settings.listen(notify), autoSettler.hold()]
      notify()
      return () => {
        isWatching = false
        stops.forEach((stop) => stop())
      }
    },
    async settleWrite(id) {
      const write = find(id)
      try {
        if (!write) refuse(`settleWrite needs the id of a write in pendingWrites(), not ${describe(id)}`)
        await settle(book, courier, write, true)
        return view(write)
      } catch (error) {
        // An app reads `outcome` as the write's, and a question that failed says nothing of that.
        const subject = { name: write?.name, isWrite: true, messages: settings.values.messages }
        throw createError(withOutcome(classify(error), 'unknown'), subject, (error as DbError).attempts)
      }
    },
    dismissWrite(id) {
      const write = find(id)
      return !!write && book.dismiss(write)
    },
    enqueue(name, data, options) {
      let payload: Payload | undefined
      try {
        checkName(name)
        const { expiresIn = DEFAULT_EXPIRY, invalidates } = check<EnqueueOptions>(options, ENQUEUE_RULES)
        const { home, account, env } = settings.scope()
        const id = host.uniqueId()
        payload = capture(host, data)
        queue.enqueue(courier, { id, home, account, env, name, payload, invalidates: invalidates?.slice() }, expiresIn)
        return Promise.resolve({ id })
      } catch (error) {
        const { messages } = settings.values
        const refusal = createError(unsent(error), { name: typeof name === 'string' ? name : '', messages })
        // When small data does not fit, it is the phone that is full, and the user's content is not to blame.
        if (refusal.code === 'TOO_LARGE' && payload && !payload.kilobytes)
          refusal.userMessage = messageFor('unsent', messages)
        return Promise.reject(refusal)
      }
    },
  }
}
