import type { Cache } from './cache'
import type { Caller } from './caller'
import type { Host } from './host'
import type { Monitor } from './monitor'
import type { Tokens } from './tokens'
import type { Config, Messages } from './types'

/** One client's settings and state. */
export interface Context {
  host: Host
  /** Replaced, never changed, so that a call keeps the defaults that it began with. */
  config: Config
  messages: Messages
  cache: Cache
  tokens: Tokens
  monitor: Monitor
  /** Every caller that has not settled. */
  callers: Set<Caller>
}
