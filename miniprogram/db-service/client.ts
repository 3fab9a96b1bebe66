import { createCache } from './cache'
import type { Context } from './context'
import { refuse } from './errors'
import { createGate } from './gate'
import { createHost } from './host'
import { MESSAGES } from './messages'
import { createMonitor } from './monitor'
import { CONFIG_RULES, MESSAGE_RULES, check, isText } from './options'
import { createRequest } from './request'
import { createRecords } from './storage'
import { createTokens } from './tokens'
import type { Client, Config, Untyped } from './types'

const DEFAULT_CACHE_BYTES = 1024 * 1024

/** Makes a client with its own settings, flights, limits and statistics. */
export function createClient(initial?: Config): Client {
  const host = createHost()
  const records = createRecords(host)
  const cache = createCache(host, records, () => {
    const { cacheBytes = DEFAULT_CACHE_BYTES } = context.config
    return cacheBytes
  })
  const context: Context = {
    host,
    config: {},
    messages: MESSAGES,
    cache,
    tokens: createTokens(host, records, cache.clear),
    monitor: createMonitor(() => context.config),
    callers: new Set(),
  }
  const gate = createGate()
  const request = createRequest(context, gate)

  function configure(changes?: Config): void {
    const before = context.config
    const config = Object.assign({}, before) as Config & Record<string, unknown>
    for (const name of Object.keys(Object(changes) as object)) delete config[name]
    check(changes, CONFIG_RULES, config)
    if (config.account != null) config.account = String(config.account)
    if (!config.account) delete config.account
    context.config = config
    context.messages = config.messages
      ? check(config.messages, MESSAGE_RULES, Object.assign({}, context.messages))
      : MESSAGES

    const changedAccount = config.account !== before.account
    const isSigningIn = !before.account && gate.isRunning()
    if (config.ready !== before.ready || (changedAccount && !isSigningIn)) gate.reset()
    if (changedAccount) for (const caller of [...context.callers]) caller.disown(isSigningIn)
  }

  configure(initial)
  return {
    configure,
    dbRequest: (name: unknown, data?: unknown, options?: unknown) =>
      request(name, data, options, false) as Promise<Untyped>,
    dbTask: (name, run, options) => request(name, run, options, true) as Promise<Untyped>,
    invalidate(name) {
      if (name != null && !isText(name)) refuse('name must be a non-empty text')
      cache.expire([name || ''])
    },
    clearCache: cache.clear,
    getStats: context.monitor.getStats,
  }
}

let shared: Client | undefined

/** Made on first use, so that importing touches no global. */
export const defaultClient = (): Client => shared || (shared = createClient())
