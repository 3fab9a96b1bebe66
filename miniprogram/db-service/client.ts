import { createCache } from './cache'
import type { Origin } from './call'
import type { Context } from './context'
import type { Caller } from './caller'
import type { Gates } from './gate'
import { createHost } from './host'
import { createMonitor } from './monitor'
import { CONFIG_RULES, check } from './options'
import { createPace } from './pace'
import { createRecords } from './records'
import { request } from './request'
import type { Client, Config, DbRequest, Untyped } from './types'
import { merge } from './util'

/** `dbRequest` as the page layer calls it. */
export type InnerRequest = (name: string, data: unknown, options: unknown, origin?: Origin) => Promise<Untyped>

/** Makes a client with its own settings, flights, limits and statistics. */
export function createClient(initial?: Config): Client {
  const host = createHost()
  const records = createRecords(host)
  const answers = createCache(host, records)
  const settings: Config = {}
  const monitor = createMonitor(settings)
  const callers = new Set<Caller>()
  const gates: Gates = new Map()
  const context: Context = {
    host,
    settings,
    records,
    answers,
    monitor,
    routeOf: createPace(host),
    callers,
    gates,
    flights: new Map(),
    links: new Map(),
  }
  const dbRequest: InnerRequest = (name, data, options, origin) => request(context, name, data, options, origin)

  function configure(changes?: Config): void {
    const checked = check<Config>(changes, CONFIG_RULES)
    const { account, ready, messages } = settings
    for (const name in changes) settings[name as keyof Config] = checked[name as keyof Config] as never
    if (checked.messages) settings.messages = merge(messages, checked.messages)
    settings.account = settings.account == null ? '' : String(settings.account)

    const isOther = settings.account !== account
    const isSigningIn = !account && [...gates.values()].some((gate) => gate !== !!gate)
    if (settings.ready !== ready || (isOther && !isSigningIn)) gates.clear()
    if (isOther) for (const caller of [...callers]) caller.disown(isSigningIn)
  }

  configure(initial)
  return {
    configure,
    dbRequest: dbRequest as DbRequest,
    dbTask: (name, run, options) => dbRequest(name, run, options, { isTask: true }),
    invalidate: (name) => answers.expire([name || '']),
    clearCache: answers.empty,
    getStats: monitor.summarise,
  }
}

let shared: Client | undefined

/** Made on first use, so that importing touches no global. */
export const defaultClient = (): Client => shared || (shared = createClient())
