/** Every write of this launch, of any kind, and those pending from earlier ones: what live pages lay over answers. */
import type { Host } from '../host/host'
import { createSignal } from '../values/callbacks'
import { firstOf } from '../values/collections'
import type { Data } from '../values/guards'
import type { Owner, WriteStatus } from './record'

/** Ended writes that are remembered, for answers that were asked for before they ended. */
const MAX_ENDED = 2000
/** Of those with large data. */
const MAX_LARGE = 5

export interface Act extends Owner {
  readonly id: string
  readonly name: string
  readonly data: Data | undefined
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
  end(act: Act, isLarge?: boolean): void
  /** Forgets a write that was never sent, or that another stands for. */
  drop(id: string): void
  listen: (listener: (act: Act) => void) => () => void
}

export function createActivity(host: Host): Activity {
  const acts = new Map<string, Act>()
  const ended = new Set<string>()
  const large = new Set<string>()
  const changes = createSignal<Act>()

  /** Adds an id to a set, and forgets the set's oldest write beyond `limit`. */
  function keep(ids: Set<string>, id: string, limit: number): void {
    if (ids.add(id).size <= limit) return
    const oldest = firstOf(ids)!
    for (const kept of [ended, large, acts]) kept.delete(oldest)
  }

  function put(act: Act): void {
    const wasUnderWay = /queued|sending/.test(acts.get(act.id)?.status ?? '')
    // A write that is made again comes after those that were made meanwhile.
    if (act.status === 'sending' && !wasUnderWay) acts.delete(act.id)
    if (act.status === 'unknown' && wasUnderWay) act.givenUpAt = host.moment()
    acts.set(act.id, act)
    ended.delete(act.id)
    if (act.endedAt !== undefined) keep(ended, act.id, MAX_ENDED)
    changes.emit(act)
  }

  return {
    acts,
    put,
    end(act, isLarge) {
      if (isLarge) keep(large, act.id, MAX_LARGE)
      put({ ...act, endedAt: host.moment() })
    },
    drop(id) {
      const act = acts.get(id)
      if (act && acts.delete(id)) changes.emit(act)
    },
    listen: changes.listen,
  }
}
