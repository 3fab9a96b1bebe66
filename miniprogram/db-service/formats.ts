/**
 * What the client keeps in storage. Every later release must open these: to change one, raise the version in its key
 * and migrate. The build keeps every name in this file.
 */

/** Then `id,bytes,order`, so that the list of keys is the cache's whole index. Holds a packed `StoredEntry`. */
export const ENTRY_KEY = 'dbs:cache1:'
/** Then a function's name, or nothing for all functions. Holds a random text; removing it expires the entries. */
export const EDITION_KEY = 'dbs:edition1:'
/** Then an intent's id. Holds a `StoredToken`. */
export const TOKEN_KEY = 'dbs:token1:'
/** Then a function's id. Holds a token's hash for as long as no other write to that function has followed it. */
export const LATEST_KEY = 'dbs:latest1:'
/** Holds a `StoredPace` and a list of route ids, each with its `StoredRoute`. */
export const PACE_KEY = 'dbs:pace1'

export interface StoredEntry {
  result: unknown
  cachedAt: number
  /** The editions that were current when its call began. */
  edition: string
}

export type StoredToken = [token: string, firstSentAt: number, lastSentAt: number]

export type StoredRoute = [
  samples: number,
  /** The mean logarithm of its answers' times in ms. */
  mean: number,
  /** It has shown the server half's mark. */
  dedupes?: boolean,
]

/** What a phone has learned of its link, over all routes. */
export type StoredPace = [
  /** Evidence that sends get lost or stall. Above 0, hedging is eager. */
  trouble: number,
  /** Extra sends that are still affordable. */
  credit: number,
  /** The mean distance of an answer's time from its route's mean. */
  spread: number,
  /** The mean of the routes' means, by use. */
  typical: number,
]
