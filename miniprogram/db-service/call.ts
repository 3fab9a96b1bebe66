import { capture, type Snapshot } from './data'
import { refuse } from './errors'
import { TOKEN_KEY } from './formats'
import type { Host } from './host'
import { CALL_RULES, check } from './options'
import { hash } from './text'
import type {
  Attempt,
  CacheOptions,
  CancelToken,
  Config,
  DbError,
  LoadOptions,
  RequestOptions,
  RequestState,
} from './types'
import { isFunction } from './util'

const DEFAULT_TIMEOUT = 10_000
const DEFAULT_DEADLINE = 15_000
/** Outlasts the 30 s for which a killed function's transaction keeps its locks. */
const TOKEN_DEADLINE = 35_000

type Maker = (attempt: Attempt) => unknown
export type Paint = (state: RequestState, error: DbError | undefined, scope: string) => void

export interface Settings extends Config {
  /** Tells the answers of one `cloud` from another's, when no `env` does. */
  instance?: number
}

/** What `dbTask` and the page layer add to a call. */
export interface Origin extends Pick<Config, 'unwrap'> {
  isTask?: boolean
  /** Cancelled when the page has no more use for the call. That ends a read, and silences a write. */
  leaving?: CancelToken
  /** Set by `dbLoad`. It gets every state, the last even of a cancelled call. */
  paint?: Paint
  cacheLimits?: CacheOptions
}

/** One request or task: its checked options over the client's settings, and what follows from them. */
export interface Call extends Omit<Settings, 'ready'>, Omit<RequestOptions, 'ready'>, Partial<Snapshot>, Origin {
  name: string
  key?: unknown
  paging?: LoadOptions['paging']
  ready?: Config['ready'] | false
  timeout: number
  deadline: number
  mode: RequestOptions['idempotent'] | ''
  /** Its `idempotencyKey`, as text. */
  ownToken: string | false
  isWrite: boolean
  /** Something follows its states. */
  isShown: unknown
  /** A task, or what makes each attempt's data. */
  make?: Maker
  /** The environment and the account. */
  scope: string
  /** The scope and the name. */
  lane: string
  /** Where its intent's token is kept. An app's own key, and a token that no call may inherit, are not kept. */
  tokenKey: string | false
}

/** Fills a call in from its options and its data. Throws `INVALID` or `TOO_LARGE`. */
export function prepare(host: Host, call: Call, input: unknown, options: unknown): void {
  const { cache, idempotent, idempotencyKey, key, isTask, paint } = check(options, CALL_RULES, call)
  const ownToken = (call.ownToken = idempotencyKey != null && `${idempotencyKey}`)
  const implied = cache || paint ? 'read' : ownToken && 'token'
  const mode = (call.mode = idempotent == null ? implied : idempotent)
  call.isWrite = mode !== 'read'
  call.timeout = call.timeout || DEFAULT_TIMEOUT
  call.deadline = call.deadline || Math.max(call.timeout, mode === 'token' ? TOKEN_DEADLINE : DEFAULT_DEADLINE)

  if (!call.name) refuse('name must be a text')
  if ((implied && mode !== implied) || (ownToken && mode !== 'token'))
    refuse('idempotent contradicts cache or idempotencyKey')
  if (isTask ? !isFunction(input) : key != null) refuse(isTask ? 'run must be a function' : 'key is for dbTask')
  if (isFunction(input)) call.make = input as Maker
  else Object.assign(call, capture(host, input))
  if (key != null) call.identity = capture(host, { key }).identity
  if ((cache && !call.identity) || (mode === 'token' && (call.make || call.uploads)))
    refuse('cache or token needs fixed data or a key: no function or CDN')
}

/** Ties a call to the account and the cloud that are configured now. */
export function bind(host: Host, call: Call, { account, cloud, instance }: Settings): void {
  call.account = account
  call.cloud = cloud || host.defaultCloud()
  call.instance = call.env ? 0 : instance
  call.scope = JSON.stringify([call.env, account])
  call.lane = `${call.scope}${call.isTask ? '#' : ''}${call.name}:`
  const { mode, lane, identity, lock, ownToken } = call
  call.tokenKey =
    mode === 'token' && lock !== false && !ownToken && TOKEN_KEY + hash(lane + (lock ? `#${lock}` : identity))
}
