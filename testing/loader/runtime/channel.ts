type Listener = (...args: unknown[]) => void

export type EventChannel = ReturnType<typeof createChannel>

/** The channel between a page and its opener. What is emitted before anyone listens is kept for the first listener. */
export function createChannel(events: Record<string, Listener> = {}) {
  let listeners = Object.entries(events).map(([name, listener]) => ({ name, listener, once: false }))
  let unheard: { name: string; args: unknown[] }[] = []

  function emit(name: string, ...args: unknown[]): void {
    const hearing = listeners.filter((entry) => entry.name === name)
    if (!hearing.length) unheard.push({ name, args })
    listeners = listeners.filter((entry) => !(entry.once && hearing.includes(entry)))
    for (const { listener } of hearing) listener(...args)
  }

  const listen = (once: boolean) => (name: string, listener: Listener) => {
    listeners.push({ name, listener, once })
    const missed = unheard.filter((event) => event.name === name)
    unheard = unheard.filter((event) => event.name !== name)
    for (const { args } of missed) emit(name, ...args)
  }

  function off(name: string, listener?: Listener): void {
    listeners = listeners.filter((entry) => entry.name !== name || (listener && entry.listener !== listener))
  }

  return { emit, on: listen(false), once: listen(true), off }
}
