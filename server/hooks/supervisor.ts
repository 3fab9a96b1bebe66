/** Whose code is running: a wrapped handler's, the server half's own, or neither's. */
import { AsyncLocalStorage } from 'async_hooks'
import type { Request, WireReply } from '../transaction/requests'
import type { Activity } from './activity'

/** Something that a handler asks of the world beyond its database. */
export interface Effect<T> {
  /** As the developer knows it, such as `cloud.callFunction`. */
  name: string
  perform: () => Promise<T>
}

/** What the hooks report to: one run of a handler. */
export interface Supervisor {
  readonly activity: Activity
  /** False once its transaction is being committed or has been given up. */
  readonly live: boolean
  request(request: Request): Promise<WireReply>
  /** Harmless to repeat. The replies to those with a `memoKey` are kept for the call's later runs. */
  read<T>(effect: Effect<T>, memoKey?: string): Promise<T>
  /** Holds it until the commit. `meanwhile` is what the handler is told. */
  defer<T>(effect: Effect<T>, meanwhile: T): Promise<T>
  /** The error to give the handler in place of an effect that can be neither repeated nor held, unless it may go. */
  refusalOf(name: string): Error | undefined
}

/** The server half's own work. */
const OWN = 'own'
/** What a handler does in `outside()` and `afterCommit()`. */
export const OUTSIDE = 'outside'

export const supervision = new AsyncLocalStorage<Supervisor | typeof OWN | typeof OUTSIDE>()

export function supervisor(): Supervisor | undefined {
  const store = supervision.getStore()
  return typeof store === 'string' ? undefined : store
}

export const unsupervised = <T>(work: () => T): T => supervision.run(OWN, work)
