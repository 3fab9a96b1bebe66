import type { AppProcess } from './process'

const NAMES = ['NetworkStatusChange', 'NetworkWeakChange', 'AppShow', 'AppHide'] as const

type Name = (typeof NAMES)[number]
type Listener = (event: never) => void

/** The `wx.on…` and `wx.off…` pairs. */
export function createEvents(app: AppProcess) {
  let listeners: { name: Name; listener: Listener }[] = []
  const api = {} as Record<`on${Name}`, (listener: Listener) => void> &
    Record<`off${Name}`, (listener?: Listener) => void>

  for (const name of NAMES) {
    api[`on${name}`] = (listener) => void (listeners = [...listeners, { name, listener }])
    // With no argument, it removes everyone's listeners.
    api[`off${name}`] = (listener) => {
      listeners = listeners.filter((entry) => entry.name !== name || (listener && entry.listener !== listener))
    }
  }

  return {
    api,
    emit(name: Name, event: object): void {
      app.inbox()(() => listeners.forEach((entry) => entry.name === name && entry.listener(event as never)))
    },
    count: () => listeners.length,
    clear: () => void (listeners = []),
  }
}
