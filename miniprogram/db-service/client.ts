import { createCache } from './cache'
import type { Origin, Settings } from './call'
import type { Context } from './context'
import type { Caller } from './caller'
import type { Gates } from './gate'
import { createHost } from './host'
import { createMonitor } from './monitor'
import { CONFIG_RULES, check } from './options'
import { createRoutes } from './routes'
import { createRecords } from './records'
import { request } from './request'
import type { Client, Cloud, Config, DbRequest, Untyped } from './types'
import { merge } from './util'

/** `dbRequest` as the page layer calls it. */
export type InnerRequest = (name: string, data: unknown, options: unknown, origin?: Origin) => Promise<Untyped>

/** A shared environment's instance does not tell its name, so instances are numbered as they are configured. */
const instances: Cloud[] = []

/** Makes a client with its own settings, flights, limits and statistics. */
export function createClient(initial?: Config): Client {
  const host = createHost()
  const records = createRecords(host)
  const answers = createCache(host, records)
  const settings: Settings = {}
  const monitor = createMonitor(settings)
  const callers = new Set<Caller>()
  const gates: Gates = new Map()
  const context: Context = {
    host,
    settings,
    records,
    answers,
    monitor,
    routeOf: createRoutes(host, () => context.flights.forEach(([flight]) => flight.step())),
    callers,
    gates,
    flights: new Map(),
    links: new Map(),
  }
  const dbRequest: InnerRequest = (...args) => request(context, ...args)

  function configure(changes?: Config): void {
    const checked = check<Config>(changes, CONFIG_RULES)
    const { account, ready, messages } = settings
    for (const name in changes) settings[name as keyof Config] = checked[name as keyof Config] as never
    if (checked.messages) settings.messages = merge(messages, checked.messages)
    settings.account = settings.account == null ? '' : String(settings.account)

    const { cloud } = settings
    settings.instance = cloud ? instances.indexOf(cloud) + 1 || instances.push(cloud) : 0

    if (settings.ready !== ready) gates.clear()
    if (settings.account === account) return
    // A `ready` that is still running may itself be signing the first account in.
    gates.forEach((gate, env) => (account || gate === true) && gates.delete(env))
    ;[...callers].forEach((caller) => caller.disown(!account))
  }

  configure(initial)
  return {
    configure,
    dbRequest: dbRequest as DbRequest,
    // The configured envelope is that of the app's functions, not of an upload or a query.
    dbTask: (name, run, options) => dbRequest(name, run, options, { isTask: true, unwrap: undefined }),
    invalidate: (name) => answers.expire([name || '']),
    clearCache: answers.empty,
    getStats: monitor.summarise,
  }
}

let shared: Client | undefined

/** Made on first use, so that importing touches no global. */
export const defaultClient = (): Client => shared || (shared = createClient())
