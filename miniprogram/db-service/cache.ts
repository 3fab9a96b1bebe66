import type { Call } from './call'
import { pack, unpack } from './codec'
import { EDITION_KEY, type StoredEntry } from './formats'
import { ignore, quietly, type Host } from './host'
import { createShelf } from './shelf'
import type { Records } from './storage'
import { hash, uniqueId } from './text'
import type { CacheOptions } from './types'

const DEFAULT_MAX_AGE = 7 * 24 * 3600_000

/** One call's view of its cache entry. */
export interface Lookup {
  entry?: StoredEntry
  /** The entry may be served without a call. */
  fresh: boolean
  /** Notes that the entry was served. */
  touch(): void
  /** Copies a flight's result before its caller can change it. The returned function stores the copy. */
  prepare(result: unknown, flight: number): () => void
}

export interface Cache {
  /** Rises with every expiry. A read must not join one that began in an earlier generation. */
  generation: number
  lookUp(call: Call): Lookup
  /** Expires these functions' entries, or all. */
  expire(names?: readonly string[]): void
  clear: () => void
}

export function createCache(host: Host, records: Records, capacity: () => number): Cache {
  const shelf = createShelf(host, capacity)
  let clearedIn = 0

  /** Expiry removes an edition, which needs no clock, no free storage and no visit to any entry. */
  function editionOf(name: string): string {
    const stored = records.get(EDITION_KEY + name)
    if (stored && typeof stored === 'string') return stored
    const edition = hash(uniqueId(host) + cache.generation)
    records.set(EDITION_KEY + name, edition)
    return edition
  }

  const cache: Cache = {
    generation: 0,
    lookUp(call) {
      const { ttl, maxAge } = call.options.cache as CacheOptions
      const { generation } = cache
      const id = hash(call.lane + call.identity)
      const edition = editionOf('') + editionOf(call.name)
      const text = shelf.get(id) as string
      const entry = text ? quietly(() => unpack(text) as StoredEntry | undefined) : undefined
      const age = entry && entry.edition ? host.now() - entry.cachedAt : NaN
      const usable = Math.abs(age) < (maxAge == null ? Math.max(DEFAULT_MAX_AGE, ttl || 0) : maxAge)
      return {
        entry: usable ? entry : undefined,
        fresh: usable && age >= 0 && age < ttl! && entry!.edition === edition,
        touch: () => shelf.touch(id, text),
        prepare(result, flight) {
          const wanted = generation >= clearedIn && shelf.isOlder(id, flight)
          const packed = wanted && quietly(() => pack({ result, cachedAt: host.now(), edition } satisfies StoredEntry))
          return packed ? () => shelf.set(id, packed, flight) : ignore
        },
      }
    },
    expire(names = ['']) {
      cache.generation++
      for (const name of names) records.set(EDITION_KEY + name)
    },
    clear() {
      cache.expire()
      clearedIn = cache.generation
      shelf.clear()
    },
  }
  return cache
}
