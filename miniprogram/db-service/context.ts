import type { Cache } from './cache'
import type { Settings } from './call'
import type { Caller } from './caller'
import type { Gates } from './gate'
import type { Listing } from './flights'
import type { Host } from './host'
import type { Link } from './link'
import type { Monitor } from './monitor'
import type { RouteOf } from './routes'
import type { Records } from './records'

/** One client's settings and state. */
export interface Context {
  host: Host
  settings: Settings
  records: Records
  answers: Cache
  monitor: Monitor
  routeOf: RouteOf
  /** Every caller that has not settled. */
  callers: Set<Caller>
  gates: Gates
  /** By lock name or by identity, and the latest write by lane. */
  flights: Map<string, Listing>
  links: Map<string | undefined, Link>
  /** Expired tokens have been removed in this launch. */
  swept?: boolean
}
