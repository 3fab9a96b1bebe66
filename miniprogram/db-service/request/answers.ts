/** Reaches one client's cached answers without making a call. */
import { packResult, unpackResult, type CacheEvent, type CacheStore } from '../cache/store'
import { refuse } from '../errors/db-error'
import type { Host } from '../host/host'
import { open, type Opened } from '../transport/envelopes'
import { capture } from '../transport/payload'
import { isFunction } from '../values/guards'
import { checkName } from './options'
import { DEFAULT_CACHE_BYTES } from './read'
import { addressOf } from './scope'
import type { Settings } from './settings'
import type { Policy } from './types'

type AnswerEvent = Extract<CacheEvent, { type: 'answer' }>

export interface Answers {
  setCache: (name: unknown, data: unknown, result: unknown) => void
  /** Whether an answer is the one that this read would get. */
  isFor(event: AnswerEvent, name: string, data: unknown, options: Policy): boolean
  /** A copy of it, as that read would open it. */
  open(packed: string, options: Policy): Opened
}

export function createAnswers(host: Host, cache: CacheStore, settings: Settings): Answers {
  const addressFor = (name: string, data: unknown, env?: string) =>
    addressOf(settings.scope(env), name, capture(host, data).identity)

  return {
    setCache(name, data, given) {
      checkName(name)
      const address = addressFor(name, data)
      const earlier = cache.get(address)
      const result: unknown = isFunction(given) ? given(earlier?.result as never) : given
      if (result === undefined) return
      const packed = packResult(result) ?? refuse('setCache needs JSON, dates and ArrayBuffers, with no field $dbs')
      // It is the latest answer, but nothing says that it holds any write that the earlier one did not.
      const stamp = { askedAt: earlier?.askedAt ?? 0, rank: host.moment(), isEdit: !!earlier && isFunction(given) }
      cache.pen(address, stamp, settings.values.cacheBytes ?? DEFAULT_CACHE_BYTES).store(packed)
    },
    isFor: ({ address }, name, data, { env }) =>
      address.name === name && !isFunction(data) && address.id === addressFor(name, data, env).id,
    open: (packed, { unwrap = settings.values.unwrap }) => open({ unwrap }, unpackResult(packed)),
  }
}
