import type { Marker } from './platform'
import type { Cloud } from './types'

/** `resumed` is true on reconnecting and on returning to the foreground; otherwise only `offline` has changed. */
export type NetworkListener = (resumed: boolean) => void

/** All that the client knows of the world. */
export interface Host {
  now(): number
  random(): number
  setTimer(run: () => void, ms: number): unknown
  clearTimer(timer: unknown): void
  cloud(): Cloud | undefined
  /** Whether `value` was made by `wx.cloud.CloudID` or `wx.cloud.CDN`. */
  isMarker(value: object): boolean
  /** Storage never throws: a failed read gives nothing, and a failed write gives false. */
  read(key: string): unknown
  /** Removes the key when there is no value. */
  write(key: string, value?: unknown): boolean
  keys(): string[]
  readLater(key: string, use: (value: unknown) => void): void
  writeLater(key: string, value: unknown): void
  /** A hint, and only kept up to date while somebody watches. */
  offline: boolean
  watch(listener: NetworkListener): void
  unwatch(listener: NetworkListener): void
}

export const ignore = (): void => {}

/** For platform calls that may be missing (plugins, old versions) or fail, and that no request depends on. */
export function quietly<T>(run: () => T): T | undefined {
  try {
    return run()
  } catch {
    return undefined
  }
}

/** For the app's callbacks: a fault in one is logged, and harms no request. */
export function safely<Argument, T>(callback: (argument: Argument) => T, argument: Argument): T | undefined {
  try {
    return callback(argument)
  } catch (error) {
    console.error(error)
    return undefined
  }
}

const isSameClass = (a: object, b: object) => a.constructor === b.constructor && a.constructor.name !== 'Object'

export function createHost(): Host {
  const listeners = new Set<NetworkListener>()
  let changes = 0

  function report(offline: boolean, resumed: boolean): void {
    changes++
    host.offline = offline
    for (const listener of [...listeners]) listener(resumed)
  }
  function askNetwork(): void {
    const asked = ++changes
    const success = ({ networkType }: { networkType: string }) => {
      // iOS has reported the undocumented type "offline".
      const offline = /none|offline/.test(networkType)
      if (asked === changes && offline !== host.offline) report(offline, !offline)
    }
    quietly(() => wx.getNetworkType({ success, fail: ignore }))
  }
  const onChange = ({ isConnected }: { isConnected: boolean }) => report(!isConnected, isConnected)
  const onShow = () => {
    report(host.offline, true)
    askNetwork()
  }

  const host: Host = {
    now: () => Date.now(),
    random: () => Math.random(),
    setTimer: (run, ms) => setTimeout(run, ms),
    clearTimer: (timer) => clearTimeout(timer as number),
    cloud: () => quietly(() => wx.cloud),
    // Base library 2.30 tags markers with a symbol. The typings declare classes, which only a sample gives away.
    isMarker: (value) =>
      typeof (value as Marker)._internalType === 'symbol' ||
      (value.constructor !== Object &&
        !!quietly(() => [wx.cloud.CloudID('_'), wx.cloud.CDN('_')].some((sample) => isSameClass(sample, value)))),
    read: (key) => quietly(() => wx.getStorageSync<unknown>(key)),
    write: (key, value) => !!quietly(() => (value ? wx.setStorageSync(key, value) : wx.removeStorageSync(key), true)),
    keys: () => quietly(() => wx.getStorageInfoSync().keys) || [],
    readLater: (key, use) => quietly(() => wx.getStorage({ key, success: ({ data }) => use(data), fail: ignore })),
    writeLater: (key, data) => quietly(() => wx.setStorage({ key, data, fail: ignore })),
    offline: false,
    watch(listener) {
      const first = !listeners.size
      listeners.add(listener)
      if (!first) return
      quietly(() => (wx.onNetworkStatusChange(onChange), wx.onAppShow(onShow)))
      askNetwork()
    },
    unwatch(listener) {
      if (!listeners.delete(listener) || listeners.size) return
      report(false, false)
      quietly(() => (wx.offNetworkStatusChange(onChange as () => void), wx.offAppShow(onShow)))
    },
  }
  return host
}
