import type { createCloudApi } from './cloud-api'
import type { createEvents } from './events'
import type { createScreen, Screen } from './screen'
import type { createStorageApi } from './storage'
import type { createSystemApi, RealtimeEntry } from './system'
import type { createTimers } from './timers'
import type { Clock, Fault, Send } from './types'

export interface PhoneOptions {
  /** Who holds the phone. Default: `'test-openid'`. */
  openid?: string
  /** Default: the global timers and `Date` at the time of use, so Jest's fake timers work. */
  clock?: Clock
  /** What storage starts with, as a map from key to JSON. */
  storage?: Map<string, string>
  /** `false` starts each launch before `wx.cloud.init()`. Default: as if app.js had called it. */
  init?: boolean
}

type Wx = ReturnType<typeof createStorageApi> &
  ReturnType<typeof createSystemApi> &
  ReturnType<typeof createEvents>['api'] &
  ReturnType<typeof createScreen>['api'] & {
    cloud: ReturnType<typeof createCloudApi>['api']
    nextTick(run: () => void): void
    /** A test may assign any other function. */
    [name: string]: unknown
  }

export interface Phone {
  wx: Wx
  /** The app's own timer functions: they stop in the background, and a relaunch clears them. */
  timers: ReturnType<typeof createTimers>['api']
  now(this: void): number
  /** Every `wx.cloud` request that left the phone. */
  sends: Send[]
  /** A map from key to JSON. */
  storage: Map<string, string>
  /** While set, every write to storage fails with this text, such as `'write DB data fail'`. */
  storageFailure: string | undefined
  screen: Screen
  /** What was written to the realtime log. */
  log: RealtimeEntry[]
  /** What each `wx.cloud.CloudID` stands for. */
  openData: Map<string, unknown>
  /** The phone's own files by path: what `wx.cloud.uploadFile` reads and `downloadFile` writes. */
  files: Map<string, Uint8Array>
  /** The fault for each send that the script does not cover, and for each of the SDK's own resends. */
  faults: ((send: Send) => Fault | void) | undefined
  /** Queues one fault for each next send. */
  script(...faults: Fault[]): Phone
  /** Makes this phone's `wx` the global one. */
  install(): Phone
  /** `silent` leaves out the event, as a phone in a tunnel may. */
  setOnline(online: boolean, options?: { silent?: boolean }): void
  setWeak(weak: boolean): void
  /** Sends the app to the background. Five seconds later it is suspended. */
  hide(): void
  show(): void
  /** Kills the app. Storage stays, and requests on their way still arrive; their replies reach nobody. */
  relaunch(): void
  /** Ends a test: closes its pages, and leaves no timer of the app or the client on the clock. */
  close(): void
  /** For leak checks: the app's `wx.on…` listeners. */
  listenerCount(): number
  /** For leak checks: the timers set through `timers`, as a realm's are. */
  timerCount(): number
}
