import { createLinks } from '../attempts/link'
import type { Routes } from '../attempts/routes'
import type { Failure } from '../errors/failure'
import type { Host } from '../host/host'
import type { Caller } from './caller'
import { createFlight, type Flight, type Voyage } from './flight'
import type { Monitor } from './monitor'
import type { Scope } from './scope'
import type { Settings } from './settings'
import { createSharing, type Sharing, type Terms, type WritesOut } from './sharing'

/** Takes a call on from `ready`, which may have failed with `notReady`. */
export type AfterReady = (scope: Scope, timeLeft: number, notReady?: Failure) => void

/** Does what a kind of call needs in the tick in which it is made, and returns the rest. */
export type Pipeline = (caller: Caller) => AfterReady

/** What every pipeline needs to get a call into the air. */
export interface Launcher {
  host: Host
  settings: Settings
  sharing: Sharing
  /** Makes a flight. With `terms`, other calls can find it until it ends. Boarding it makes the first send. */
  launch: <Result, Shared>(
    caller: Caller,
    scope: Scope,
    terms: Terms<Shared> | undefined,
    voyage: Voyage<Result>,
  ) => { flight: Flight<Result>; shared: Shared }
}

export function createLauncher(
  host: Host,
  routes: Routes,
  writesOut: WritesOut,
  settings: Settings,
  monitor: Monitor,
): Launcher {
  const channels = { host, routes, linkOf: createLinks(host) }
  const sharing = createSharing(writesOut)

  function launch<Result, Shared>(
    caller: Caller,
    scope: Scope,
    terms: Terms<Shared> | undefined,
    voyage: Voyage<Result>,
  ) {
    const flight = createFlight(channels, monitor, caller, scope, voyage, () => unlist?.())
    const listing = Object.assign({ request: caller.call.request, flight }, terms)
    const unlist = terms && sharing.list(listing as never, scope)
    return listing
  }

  return { host, settings, sharing, launch }
}
