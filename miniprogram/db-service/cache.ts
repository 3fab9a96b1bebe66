import type { Call } from './call'
import { pack, unpack } from './codec'
import { EDITION_KEY, ENTRY_KEY, type StoredEntry } from './formats'
import type { Host } from './host'
import type { Records } from './records'
import { byteLength, hash, uniqueId } from './text'
import type { CacheOptions } from './types'
import { merge, quietly } from './util'

const DEFAULT_MAX_AGE = 7 * 24 * 3600_000
const DEFAULT_CACHE_BYTES = 1024 * 1024
/** Phones have failed on keys of half their documented 1 MB. */
const MAX_ENTRY_BYTES = 256 * 1024
/** More than any entry's key takes. */
const KEY_BYTES = 60

/** What an entry's key says of it, and which flight of this launch gave it. */
type Slot = [id: string, bytes: number, order: number, flight?: number]

export type Lookup = [
  /** Copies a flight's result before its caller can change it. The returned function stores the copy. */
  prepare: (result: unknown, flight: number) => () => void,
  entry?: StoredEntry,
  /** The entry may be served without a call. */
  isFresh?: boolean,
]

export interface Cache {
  /** Rises with every expiry. A read must not join one that began in an earlier generation. */
  generation: number
  lookUp(call: Call): Lookup
  /** Expires these functions' entries, or all. */
  expire(names?: readonly string[]): void
  empty: () => void
}

export function createCache(host: Host, records: Records): Cache {
  /** Least recently used first. Emptying replaces the map, so that replies to earlier calls can tell. */
  let slots: Map<string, Slot> | undefined
  let total = 0
  let latest = 0

  const keyOf = (slot: Slot) => ENTRY_KEY + slot.slice(0, 3).join()

  function drop(slot?: Slot): void {
    if (!slot) return
    slots!.delete(slot[0])
    total -= slot[1]
    host.save(keyOf(slot))
  }

  function put(slot: Slot): void {
    drop(slots!.get(slot[0]))
    slots!.set(slot[0], slot)
    total += slot[1]
    latest = slot[2]
  }

  /** Expiry removes an edition, which needs no clock, no free storage and no visit to any entry. */
  function editionOf(name: string): string {
    if (!records.load(EDITION_KEY + name)) records.save(EDITION_KEY + name, uniqueId(host) + cache.generation)
    return `${records.load(EDITION_KEY + name) as string}`
  }

  const cache: Cache = {
    generation: 0,
    lookUp(call) {
      if (!slots) {
        slots = new Map()
        total = 0
        host
          .list(ENTRY_KEY)
          .map(
            (key) =>
              key
                .slice(ENTRY_KEY.length)
                .split(',')
                .map((part, index) => (index ? +part || 0 : part)) as Slot,
          )
          .sort((a, b) => a[2] - b[2])
          .forEach(put)
      }
      const shelf = slots
      const { cacheBytes = DEFAULT_CACHE_BYTES } = call
      const { ttl, maxAge } = merge(call.cache as CacheOptions, call.cacheLimits)
      const id = hash(call.lane + call.identity + call.instance)
      const edition = hash(editionOf('') + editionOf(call.name))
      const slot = shelf.get(id)
      const entry = slot && quietly(() => unpack(host.load(keyOf(slot)) as string) as StoredEntry | undefined)
      const age = entry ? host.time() - entry.cachedAt : NaN
      if (shelf.delete(id)) shelf.set(id, slot!)

      function prepare(result: unknown, flight: number): () => void {
        const isNewer = !((shelf.get(id) || [])[3]! >= flight)
        const text = isNewer && quietly(() => pack({ result, cachedAt: host.time(), edition } satisfies StoredEntry))
        return () => {
          if (!text || shelf !== slots) return
          const next: Slot = [id, byteLength(JSON.stringify(text)) + KEY_BYTES, latest + 1, flight]
          if (next[1] <= Math.min(MAX_ENTRY_BYTES, cacheBytes) && host.save(keyOf(next), text)) put(next)
          // The entry that stays is now known to be out of date.
          else if (slot) cache.expire([call.name])
          for (const oldest of shelf.values()) {
            if (total <= cacheBytes) break
            drop(oldest)
          }
        }
      }

      const isUsable = Math.abs(age) < (maxAge == null ? DEFAULT_MAX_AGE : maxAge)
      return isUsable ? [prepare, entry, age >= 0 && age < ttl! && entry!.edition === edition] : [prepare]
    },
    expire(names = ['']) {
      cache.generation++
      names.forEach((name) => records.save(EDITION_KEY + name))
    },
    empty() {
      cache.expire()
      slots = undefined
      host.list(ENTRY_KEY).forEach((key) => host.save(key))
    },
  }
  return cache
}
