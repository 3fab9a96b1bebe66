import { createCloudApi } from './cloud-api'
import { createEvents } from './events'
import { createLink, detailsOf } from './link'
import { createProcess } from './process'
import { createRoundTrips } from './round-trips'
import { createScreen } from './screen'
import { createStorageApi } from './storage'
import { createSystemApi, networkType, type LogEntry } from './system'
import { createTimers } from './timers'
import type { Clock, Fault, FaultDetails, PhoneCloud, Send } from './types'

export { inlineCloud, type InlineFunction } from './inline-cloud'
export type { Clock, Fault, FaultDetails, PhoneCloud, Send } from './types'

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

export type Phone = ReturnType<typeof createPhone>

/** A simulated phone: the `wx` that a mini-program sees, and the controls that a test needs. */
export function createPhone(cloud: PhoneCloud, options: PhoneOptions = {}) {
  if (typeof cloud?.callFunction !== 'function')
    throw new TypeError('createPhone needs a cloud: inlineCloud({ ... }), or await createLocalCloud({ ... }).')
  const { openid = 'test-openid', clock = globalThis, storage = new Map<string, string>(), init = true } = options

  const app = createProcess(clock)
  const timers = createTimers(app)
  const events = createEvents(app)
  const display = createScreen(app)
  const link = createLink(app, cloud, openid)
  const scripted: FaultDetails[] = []
  const openData = new Map<string, unknown>()
  const log: LogEntry[] = []

  // The SDK's own resends take nothing from the script, so its faults stay with the sends that they were written for.
  const roundTrips = createRoundTrips(
    app,
    link,
    (send) => (send.resends ? undefined : scripted.shift()) ?? detailsOf(phone.faults?.(send)),
  )
  const sdk = createCloudApi({
    app,
    openData,
    transmit(send, json) {
      phone.sends.push(send)
      return roundTrips(send, json)
    },
  })
  sdk.state.ready = init

  const wx = {
    cloud: sdk.api,
    ...createStorageApi(app, storage, (): string | undefined => phone.storageFailure),
    ...createSystemApi(app, link, log),
    ...events.api,
    ...display.api,
    nextTick: (run: () => void) => void timers.api.setTimeout(run),
  }

  const phone = {
    wx,
    /** The app's own timer functions: they stop in the background, and a relaunch clears them. */
    timers: timers.api,
    now: app.now,
    /** Every `callFunction` that left the phone. */
    sends: [] as Send[],
    /** A map from key to JSON. */
    storage,
    /** While set, every write to storage fails with this text, such as `'write DB data fail'`. */
    storageFailure: undefined as string | undefined,
    screen: display.screen,
    /** What was written to the realtime log. */
    log,
    /** What each `wx.cloud.CloudID` stands for. */
    openData,
    /** The fault for each send that the script does not cover, and for each of the SDK's own resends. */
    faults: undefined as ((send: Send) => Fault | void) | undefined,

    /** Queues one fault for each next send. */
    script(...faults: Fault[]): void {
      scripted.push(...faults.map(detailsOf))
    },

    /** Makes this phone's `wx` the global one. */
    install(): void {
      Object.assign(globalThis, { wx })
    },

    /** `silent` leaves out the event, as a phone in a tunnel may. */
    setOnline(online: boolean, { silent = false } = {}): void {
      link.setOnline(online)
      if (!silent) events.emit('NetworkStatusChange', { isConnected: online, networkType: networkType(link) })
    },

    setWeak(weakNet: boolean): void {
      events.emit('NetworkWeakChange', { weakNet, networkType: networkType(link) })
    },

    /** Sends the app to the background. Five seconds later it is suspended. */
    hide(): void {
      events.emit('AppHide', {})
      app.hide()
    },

    show(): void {
      app.show()
      events.emit('AppShow', {})
    },

    /** Kills the app. Storage stays, and requests on their way still arrive; their replies reach nobody. */
    relaunch(): void {
      app.kill()
      link.forgetRequests()
      timers.running.clear()
      events.clear()
      display.clear()
      Object.assign(sdk.state, { ready: init, env: undefined })
    },

    /** Ends a test: leaves no timer on the clock. */
    close(): void {
      phone.relaunch()
      app.emptyNetwork()
    },

    /** For leak checks: the app's `wx.on…` listeners. */
    listenerCount: events.count,
    /** For leak checks: the app's timers, which are those set through `timers`, as in a realm. */
    timerCount: () => timers.running.size,
  }
  return phone
}
