import { ignore, quietly } from '../values/callbacks'

/** `resumed` is true on reconnecting and on returning to the foreground. Otherwise only the hints may have changed. */
export type NetworkListener = (resumed: boolean) => void

/** What the phone says of its link. It is a hint, and is only kept while somebody watches. */
export interface Network {
  isOffline: boolean
  /** WeChat has seen several slow or lost requests lately. */
  isWeak: boolean
  /** Watching twice with one listener is watching once. */
  watch(listener: NetworkListener): void
  unwatch(listener: NetworkListener): void
  /** Asks the phone afresh, and then calls `done`. */
  check(done: () => void): void
  /** The cloud has answered, so a phone that still says that it is offline is wrong. */
  noteAnswer(): void
}

/** Returns a switch for one event. Old base libraries have an `on` with no `off`, and it then stays on. */
function switchOf(on: () => void, off: () => void): (isWanted: boolean) => void {
  let isOn = false
  return (isWanted) =>
    quietly(() => {
      if (isWanted !== isOn) (isWanted ? on : off)()
      isOn = isWanted
    })
}

export function createNetwork(): Network {
  const listeners = new Set<NetworkListener>()
  let saysOffline = false
  let isWrong = false

  function tell(resumed: boolean): void {
    for (const listener of [...listeners]) if (listeners.has(listener)) listener(resumed && !network.isOffline)
  }

  function report(isConnected: boolean, resumed: boolean): void {
    saysOffline = !isConnected
    if (isConnected) isWrong = false
    network.isOffline = saysOffline && !isWrong && listeners.size > 0
    tell(resumed)
  }

  function ask(use: (isConnected: boolean) => void, fail = ignore): void {
    try {
      wx.getNetworkType({
        success({ networkType, weakNet }) {
          // Base libraries before 3.5.3 tell of weakness only through the event.
          if (listeners.size) network.isWeak = weakNet ?? network.isWeak
          // iOS has reported the undocumented type "offline".
          use(!/none|off/.test(networkType))
        },
        fail,
      })
    } catch {
      fail()
    }
  }

  function onChange(change: object): void {
    isWrong = false
    report((change as { isConnected: boolean }).isConnected, true)
  }
  function onWeakChange(change: object): void {
    network.isWeak = (change as { weakNet: boolean }).weakNet
    tell(false)
  }
  const onShow = () => ask((isConnected) => report(isConnected, true))

  const switches = [
    switchOf(
      () => wx.onNetworkStatusChange(onChange),
      () => wx.offNetworkStatusChange(onChange),
    ),
    switchOf(
      () => wx.onNetworkWeakChange(onWeakChange),
      () => wx.offNetworkWeakChange(onWeakChange),
    ),
    // Plugins have no app events.
    switchOf(
      () => wx.onAppShow(onShow),
      () => wx.offAppShow(onShow),
    ),
  ]

  const network: Network = {
    isOffline: false,
    isWeak: false,
    watch(listener) {
      const isFirst = !listeners.size
      listeners.add(listener)
      if (!isFirst) return
      for (const turn of switches) turn(true)
      network.check(ignore)
    },
    unwatch(listener) {
      if (!listeners.delete(listener) || listeners.size) return
      network.isOffline = false
      network.isWeak = false
      for (const turn of switches) turn(false)
    },
    check(done) {
      ask((isConnected) => {
        report(isConnected, network.isOffline)
        done()
      }, done)
    },
    noteAnswer() {
      if (!saysOffline || isWrong) return
      ask((isConnected) => {
        isWrong = !isConnected
        report(isConnected, isConnected && network.isOffline)
      })
    },
  }
  return network
}
