/** The pending tokens that 0.1.0 stored. They have no name and no data, so they guard without being listed. */
import type { Storage } from '../host/storage'
import { isNumber, isText } from '../values/guards'
import { hash } from '../values/text'

/** Then an intent's id. Holds `[token, firstSentAt, lastSentAt]`. */
const TOKEN_KEY = 'dbs:token1:'
/** Then a function's id. Holds a token's hash for as long as no other write has followed it. */
const LATEST_KEY = 'dbs:latest1:'

export interface InheritedToken {
  key: string
  token: string
  createdAt: number
  isLatest: boolean
}

export interface InheritedTokens {
  /** `lane` names the environment, the account and the function. `what` is the lock name or the data. */
  find(lane: string, what: string): InheritedToken | undefined
  hasAny(): boolean
  remove(key: string | undefined): void
  /** A write has come between every one of them and its retry. */
  noteWrite(): void
}

export function createInheritedTokens(storage: Storage): InheritedTokens {
  let tokenKeys: string[] | undefined
  let isFollowed = false
  const keys = () => (tokenKeys ??= storage.tryKeys(TOKEN_KEY)) ?? []

  return {
    find(lane, what) {
      const key = keys().length ? TOKEN_KEY + hash(lane + what) : ''
      const stored = keys().includes(key) && storage.read(key)
      const [token, createdAt] = Array.isArray(stored) ? (stored as unknown[]) : []
      if (!isText(token) || !isNumber(createdAt)) return undefined
      return { key, token, createdAt, isLatest: storage.read(LATEST_KEY + hash(lane)) === hash(token) }
    },
    hasAny: () => keys().length > 0,
    remove(key) {
      if (!key) return
      tokenKeys = tokenKeys?.filter((other) => other !== key)
      storage.remove(key)
    },
    noteWrite() {
      if (!isFollowed) storage.keys(LATEST_KEY).forEach(storage.remove)
      isFollowed = true
    },
  }
}
