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
export function safely<Argument, T>(callback: ((argument: Argument) => T) | undefined, argument: Argument) {
  try {
    return callback?.(argument)
  } catch (error) {
    console.error(error)
    return undefined
  }
}

/** Runs after the current code has finished, so that changes made together are handled together. */
export const soon = (run: () => void): Promise<void> => Promise.resolve().then(run)

export interface Signal<Event> {
  /** Returns what removes the listener. */
  listen: (listener: (event: Event) => void) => () => void
  emit: (event: Event) => void
}

export function createSignal<Event = void>(): Signal<Event> {
  const listeners = new Set<(event: Event) => void>()
  return {
    listen(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    emit(event) {
      // A listener may add or remove others.
      for (const listener of [...listeners]) if (listeners.has(listener)) safely(listener, event)
    },
  }
}
