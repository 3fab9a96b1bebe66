import type { Marker } from './platform'
import type { Cloud } from './types'
import { ignore, quietly } from './util'

/** `resumed` is true on reconnecting and on returning to the foreground. Otherwise only `isOffline` may have changed. */
export type NetworkListener = (resumed: boolean) => void

/** All that the client knows of the world. */
export interface Host {
  time: () => number
  dice: () => number
  /** Returns what clears the timer. */
  after(ms: number, run: () => void): () => void
  defaultCloud(): Cloud | undefined
  /** Whether `value` was made by `wx.cloud.CloudID` or `wx.cloud.CDN`. */
  isMarker: (value: Marker) => unknown
  /** Storage never throws: a failed read gives nothing, and a failed write gives no `true`. */
  load(key: string): unknown
  /** Removes the key when there is no value. */
  save(key: string, value?: unknown): true | undefined
  list(prefix: string): string[]
  loadLater(key: string, use: (value: unknown) => void): void
  saveLater(key: string, value: unknown): void
  /** A hint, and only kept while somebody watches. */
  isOffline?: boolean
  watch(listener: NetworkListener): void
  unwatch(listener: NetworkListener): void
}

export function createHost(): Host {
  const listeners = new Set<NetworkListener>()

  function report(isConnected: boolean, resumed: boolean): void {
    host.isOffline = !isConnected && listeners.size > 0
    ;[...listeners].forEach((listener) => listener(isConnected && resumed))
  }
  // iOS has reported the undocumented type "offline".
  const ask = (resumed: boolean) =>
    wx.getNetworkType({ success: ({ networkType }) => report(!/none|off/.test(networkType), resumed) })
  const onChange = (change: object) => report((change as { isConnected: boolean }).isConnected, true)
  const onShow = () => ask(true)

  const host: Host = {
    time: () => Date.now(),
    dice: () => Math.random(),
    after(ms, run) {
      const timer = setTimeout(run, ms)
      return () => clearTimeout(timer)
    },
    defaultCloud: () => quietly(() => wx.cloud),
    // Base library 2.30 tags markers with a symbol. The typings declare classes, which only a sample gives away.
    isMarker: ({ _internalType, constructor }) =>
      typeof _internalType === 'symbol' ||
      quietly(
        () =>
          constructor.name !== 'Object' &&
          (['CloudID', 'CDN'] as const).some((kind) => wx.cloud[kind](kind).constructor === constructor),
      ),
    load: (key) => quietly(() => wx.getStorageSync<unknown>(key)),
    save: (key, value) => quietly(() => (value ? wx.setStorageSync(key, value) : wx.removeStorageSync(key), true)),
    list: (prefix) => quietly(() => wx.getStorageInfoSync().keys.filter((key) => key.startsWith(prefix))) || [],
    loadLater: (key, use) => quietly(() => wx.getStorage({ key, success: ({ data }) => quietly(() => use(data)) })),
    saveLater: (key, data) => quietly(() => wx.setStorage({ key, data, fail: ignore })),
    watch(listener) {
      const isFirst = !listeners.size
      listeners.add(listener)
      if (!isFirst) return
      // Plugins have no app events.
      quietly(() => (wx.onNetworkStatusChange(onChange), wx.onAppShow(onShow)))
      quietly(() => ask(false))
    },
    unwatch(listener) {
      if (!listeners.delete(listener) || listeners.size) return
      host.isOffline = false
      quietly(() => (wx.offNetworkStatusChange(onChange), wx.offAppShow(onShow)))
    },
  }
  return host
}
