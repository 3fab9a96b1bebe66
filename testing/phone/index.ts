import { createCloudApi } from './cloud-api'
import { createEvents } from './events'
import { createLink, detailsOf } from './link'
import { openPagesOf } from './open-pages'
import type { Phone, PhoneOptions } from './phone'
import { createProcess } from './process'
import { createRoundTrips } from './round-trips'
import { createScreen } from './screen'
import { createStorageApi } from './storage'
import { createSystemApi, networkType, type RealtimeEntry } from './system'
import { createTimers } from './timers'
import type { FaultDetails, PhoneCloud } from './types'

export { inlineCloud, type InlineFunction } from './inline-cloud'
export type { Phone, PhoneOptions } from './phone'
export type { Clock, Fault, FaultDetails, PhoneCloud, Send } from './types'

/** A simulated phone: the `wx` that a mini-program sees, and the controls that a test needs. */
export function createPhone(cloud: PhoneCloud, options: PhoneOptions = {}): Phone {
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
  const log: RealtimeEntry[] = []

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
    ...createStorageApi(app, storage, () => phone.storageFailure),
    ...createSystemApi(app, link, log),
    ...events.api,
    ...display.api,
    nextTick: (run: () => void) => void timers.api.setTimeout(run),
  }

  const phone: Phone = {
    wx,
    timers: timers.api,
    now: app.now,
    sends: [],
    storage,
    storageFailure: undefined,
    screen: display.screen,
    log,
    openData,
    faults: undefined,

    script(...faults) {
      scripted.push(...faults.map(detailsOf))
      return phone
    },

    install() {
      Object.assign(globalThis, { wx })
      return phone
    },

    setOnline(online, { silent = false } = {}) {
      link.setOnline(online)
      if (!silent) events.emit('NetworkStatusChange', { isConnected: online, networkType: networkType(link) })
    },

    setWeak(weakNet) {
      events.emit('NetworkWeakChange', { weakNet, networkType: networkType(link) })
    },

    hide() {
      events.emit('AppHide', {})
      app.hide()
    },

    show() {
      app.show()
      events.emit('AppShow', {})
    },

    relaunch() {
      app.kill()
      link.forgetRequests()
      timers.running.clear()
      events.clear()
      display.clear()
      Object.assign(sdk.state, { ready: init, env: undefined })
    },

    close() {
      // A page's components keep their timers on the test's own clock.
      for (const detach of openPagesOf(phone.wx)) detach()
      phone.relaunch()
      app.emptyNetwork()
    },

    listenerCount: events.count,
    timerCount: () => timers.running.size,
  }
  return phone
}
