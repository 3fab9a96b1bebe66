/** Every write of this launch, of any kind, and those pending from earlier ones: what live pages lay over answers. */
import type { Host } from '../host/host'
import { createSignal } from '../values/callbacks'
import type { Data } from '../values/guards'
import type { Owner, WriteStatus } from './record'

/** Ended writes are remembered for answers that were asked for before they ended, up to this many characters of data. */
const MAX_ENDED_SIZE = 2_000_000
/** What a write counts as at least, which bounds their number too. */
const LEAST_SIZE = 1000
/** So many are remembered whatever their size. */
const LEAST_ENDED = 5

export interface Act extends Owner {
  readonly id: string
  readonly name: string
  readonly data: Data | undefined
  /** Of its data as JSON, if that is known. */
  readonly size?: number
  readonly invalidates?: readonly string[]
  home: string
  account: string
  status: WriteStatus
  /** The moment at which it ended. */
  endedAt?: number
  /** The moment at which it was given up on. It may have run, though it has not ended. */
  givenUpAt?: number
  /** The function said no, even if nothing proves that it did nothing. */
  isRefused?: boolean
}

export interface Activity {
  /** Oldest first. */
  acts: ReadonlyMap<string, Act>
  /** Adds a write, or replaces what is known of it. */
  put(act: Act): void
  /** Notes that a write has ended now. */
  end(act: Act): void
  /** Forgets a write that was never sent, or that another stands for. */
  drop(id: string): void
  listen: (listener: (act: Act) => void) => () => void
}

export function createActivity(host: Host): Activity {
  const acts = new Map<string, Act>()
  /** Sizes by id, oldest first. */
  const ended = new Map<string, number>()
  const changes = createSignal<Act>()
  let endedSize = 0

  function uncount(id: string): void {
    endedSize -= ended.get(id) ?? 0
    ended.delete(id)
  }

  function count({ id, data, size = JSON.stringify(data)?.length ?? 0 }: Act): void {
    ended.set(id, Math.max(size, LEAST_SIZE))
    endedSize += ended.get(id)!
    for (const oldest of ended.keys()) {
      if (endedSize <= MAX_ENDED_SIZE || ended.size <= LEAST_ENDED) break
      uncount(oldest)
      acts.delete(oldest)
    }
  }

  function put(act: Act): void {
    const wasUnderWay = /queued|sending/.test(acts.get(act.id)?.status ?? '')
    // A write that is made again comes after those that were made meanwhile.
    if (act.status === 'sending' && !wasUnderWay) acts.delete(act.id)
    if (act.status === 'unknown' && wasUnderWay) act.givenUpAt = host.moment()
    acts.set(act.id, act)
    uncount(act.id)
    if (act.endedAt !== undefined) count(act)
    changes.emit(act)
  }

  return {
    acts,
    put,
    end: (act) => put({ ...act, endedAt: host.moment() }),
    drop(id) {
      const act = acts.get(id)
      if (act && acts.delete(id)) changes.emit(act)
    },
    listen: changes.listen,
  }
}
