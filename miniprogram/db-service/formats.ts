/**
 * What the client keeps in storage. Every later release must open these: to change one, raise the version in its key
 * and migrate. The build keeps every name in this file.
 */

/** Then `id:bytes:order`, so that the list of keys is the cache's whole index. Holds a packed `StoredEntry`. */
export const ENTRY_KEY = 'dbs:cache1:'
/** Then a function's name, or nothing for all functions. Holds a random text; removing it expires the entries. */
export const EDITION_KEY = 'dbs:edition1:'
/** Then an intent's id. Holds a `StoredToken`. */
export const TOKEN_KEY = 'dbs:token1:'
/** Then a function's id. Holds a pending token for as long as no other write to that function has followed it. */
export const LATEST_KEY = 'dbs:latest1:'
/** Holds a `StoredPace`. */
export const PACE_KEY = 'dbs:pace1'

export interface StoredEntry {
  result: unknown
  cachedAt: number
  /** The editions that were current when its call began. */
  edition: string
}

export interface StoredToken {
  token: string
  sentAt: number
}

export interface StoredRoute {
  samples: number
  /** The mean of the logarithm of its answers' times in ms, and their mean deviation from it. */
  mean: number
  spread: number
  /** The route has shown the server half's mark. */
  dedupes?: boolean
}

export interface StoredPace {
  /** The recent share of calls that a copy rescued. */
  rescued: number
  routes: [route: string, pace: StoredRoute][]
}
