import { capture, type Snapshot } from './data'
import { refuse } from './errors'
import type { Host } from './host'
import { REQUEST_RULES, TASK_RULES, check, isText } from './options'
import type { Attempt, Cloud, Config, RequestOptions, TaskOptions } from './types'

const DEFAULT_TIMEOUT = 10_000
const DEFAULT_DEADLINE = 15_000
/** Outlasts the 30 s for which a killed function's transaction keeps its locks. */
const TOKEN_DEADLINE = 35_000

/** Where apps that route many operations through one function name the operation. */
const ROUTE_FIELDS = ['action', 'type', '$url', 'route', 'method', 'op', 'api', 'cmd']

export type Options = RequestOptions & Pick<TaskOptions, 'key'> & Pick<Config, 'account' | 'cloud'>

/** One `dbRequest` or `dbTask`, checked and with its defaults. */
export interface Call extends Partial<Snapshot> {
  name: string
  options: Options
  mode: NonNullable<RequestOptions['idempotent']>
  isTask: boolean
  timeout: number
  deadline: number
  /** A task, or what makes each attempt's data. */
  run?: (attempt: Attempt) => unknown
  /** The operation within the function, as far as the data shows it. */
  route: string
  /** The rest is set by `bind`. */
  cloud?: Cloud
  environment: string
  /** The environment and the account. */
  scope: string
  /** The scope and the name. */
  lane: string
}

/** Throws `INVALID` for a bad name or options. */
export function createCall(name: unknown, given: unknown, defaults: Config, isTask: boolean): Call {
  if (!isText(name)) refuse('name must be a non-empty text')
  const options = check(given, isTask ? TASK_RULES : REQUEST_RULES, Object.create(defaults) as Options)
  const { cache, idempotent, timeout = DEFAULT_TIMEOUT } = options
  const keyed = options.idempotencyKey != null
  const mode = idempotent == null ? (cache ? 'read' : keyed && 'token') : idempotent
  if (cache && mode !== 'read') refuse("cache needs idempotent: 'read'")
  if (keyed && mode !== 'token') refuse("idempotencyKey needs idempotent: 'token', and no cache")
  if (options.invalidates && mode === 'read') refuse('invalidates is for writes')
  const deadline = options.deadline || Math.max(timeout, mode === 'token' ? TOKEN_DEADLINE : DEFAULT_DEADLINE)
  return { name, options, mode, isTask, timeout, deadline, route: '', environment: '', scope: '', lane: '' }
}

/** Captures a request's data or a task's key. Throws `INVALID` or `TOO_LARGE`. */
export function addInput(host: Host, call: Call, input: unknown): void {
  const { key, cache } = call.options
  if (typeof input === 'function') call.run = input as Call['run']
  else if (call.isTask) refuse('run must be a function')
  else Object.assign(call, capture(host, input))

  if (key != null) call.identity = capture(host, { key }).identity
  if (cache && !call.identity) refuse(call.isTask ? 'cache needs a key' : 'cache needs fixed data, not a function')
  if (call.mode === 'token' && (call.run || call.uploads)) refuse('a token needs fixed data, not a function or CDN')
  if (call.data)
    for (const field of ROUTE_FIELDS) {
      const value = call.data[field]
      if (typeof value === 'number' || (typeof value === 'string' && value.length < 64)) call.route += `/${value}`
    }
}

/** A shared environment's instance does not tell its name, so instances are numbered in order of first use. */
const instances: Cloud[] = []

/** Ties a call to the account and environment that are now configured. */
export function bind(host: Host, call: Call, config: Config): void {
  if (Object.getPrototypeOf(call.options) !== config)
    call.options = Object.assign(Object.create(config) as Options, call.options)
  const { account, cloud, env } = call.options
  const own = host.cloud()
  call.cloud = cloud || own
  call.environment = env || (call.cloud === own ? '' : `#${instances.indexOf(cloud!) + 1 || instances.push(cloud!)}`)
  call.scope = JSON.stringify([call.environment, account == null ? '' : String(account)])
  call.lane = `${call.scope}${call.isTask ? '#' : ''}${JSON.stringify(call.name)}`
}
