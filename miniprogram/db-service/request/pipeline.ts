import type { Failure } from '../errors/failure'
import type { Host } from '../host/host'
import type { Caller } from './caller'
import type { Flight, Voyage } from './flight'
import type { Scope } from './scope'
import type { Settings } from './settings'
import type { Listing, Sharing } from './sharing'

/** Takes a call on from `ready`, which may have failed with `notReady`. */
export type AfterReady = (scope: Scope, timeLeft: number, notReady?: Failure) => void

/** Does what a kind of call needs in the tick in which it is made, and returns the rest. */
export type Pipeline = (caller: Caller) => AfterReady

/** What every pipeline needs to get a call into the air. */
export interface Launcher {
  host: Host
  settings: Settings
  sharing: Sharing
  /** Makes a flight. If it is `listed`, other calls can find it until it ends. Boarding it makes the first send. */
  launch: <Result, Shared>(
    caller: Caller,
    scope: Scope,
    listed: Omit<Listing<Shared>, 'request' | 'flight'> | undefined,
    voyage: Voyage<Result>,
  ) => { flight: Flight<Result>; shared: Shared }
}
