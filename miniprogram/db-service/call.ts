import { capture, type Snapshot } from './data'
import { refuse } from './errors'
import type { Host } from './host'
import { CALL_RULES, check } from './options'
import type {
  Attempt,
  CacheOptions,
  CancelToken,
  Cloud,
  Config,
  DbError,
  LoadOptions,
  RequestOptions,
  RequestState,
} from './types'
import { isFunction, isText } from './util'

const DEFAULT_TIMEOUT = 10_000
const DEFAULT_DEADLINE = 15_000
/** Outlasts the 30 s for which a killed function's transaction keeps its locks. */
const TOKEN_DEADLINE = 35_000

type Maker = (attempt: Attempt) => unknown
export type Paint = (state: RequestState, error?: DbError) => void

/** What `dbTask` and the page layer add to a call. */
export interface Origin {
  isTask?: boolean
  /** Cancelled when the page has no more use for the call. That ends a read, and silences a write. */
  leaving?: CancelToken
  /** Set by `dbLoad`. It gets every state, the last even of a cancelled call. */
  paint?: Paint
  cacheLimits?: CacheOptions
}

/** One request or task: its checked options over the client's settings, and what follows from them. */
export interface Call extends Omit<Config, 'ready'>, Omit<RequestOptions, 'ready'>, Partial<Snapshot>, Origin {
  name: string
  key?: unknown
  paging?: LoadOptions['paging']
  ready?: Config['ready'] | false
  timeout: number
  deadline: number
  mode: RequestOptions['idempotent']
  isWrite: boolean
  /** A task, or what makes each attempt's data. */
  make?: Maker
  /** The rest is set by `bind`. */
  environment: string
  /** The environment and the account. */
  scope: string
  /** The scope and the name. */
  lane: string
}

/** Fills a call in from its options and its data. Throws `INVALID` or `TOO_LARGE`. */
export function prepare(host: Host, call: Call, input: unknown, options: unknown): void {
  const { cache, idempotent, idempotencyKey, key, isTask, paint } = check(options, CALL_RULES, call)
  const implied = cache || paint ? 'read' : idempotencyKey != null && 'token'
  const mode = (call.mode = idempotent == null ? implied : idempotent)
  call.isWrite = mode !== 'read'
  call.timeout = call.timeout || DEFAULT_TIMEOUT
  call.deadline = call.deadline || Math.max(call.timeout, mode === 'token' ? TOKEN_DEADLINE : DEFAULT_DEADLINE)

  if (!isText(call.name)) refuse('name must be a text')
  if ((implied && mode !== implied) || (idempotencyKey != null && mode !== 'token'))
    refuse('idempotent, idempotencyKey and cache or dbLoad disagree')
  if (isTask ? !isFunction(input) : key != null) refuse('dbTask needs a function; key is for dbTask')
  if (isFunction(input)) call.make = input as Maker
  else Object.assign(call, capture(host, input))
  if (key != null) call.identity = capture(host, { key }).identity
  if ((cache && !call.identity) || (mode === 'token' && (call.make || call.uploads)))
    refuse('cache and tokens need fixed data, not a function or CDN; a cached task needs a key')
}

/** A shared environment's instance does not tell its name, so instances are numbered in order of first use. */
const instances: Cloud[] = []

/** Ties a call to the account and the cloud that are configured now. */
export function bind(host: Host, call: Call, { account, cloud }: Config): void {
  call.account = account
  call.cloud = cloud || host.defaultCloud()
  call.environment = call.env || (cloud ? `#${instances.indexOf(cloud) + 1 || instances.push(cloud)}` : '')
  call.scope = JSON.stringify([call.environment, account])
  call.lane = call.scope + JSON.stringify([call.name, call.isTask])
}
