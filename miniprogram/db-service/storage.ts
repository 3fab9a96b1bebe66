import type { Host } from './host'

/** Small records that must hold for this launch even when the phone's storage is full or broken. */
export interface Records {
  get(key: string): unknown
  /** Removes the key when there is no value. Returns whether storage took the change. */
  set(key: string, value?: unknown): boolean
}

export function createRecords(host: Host): Records {
  const unsaved = new Map<string, unknown>()
  const get = (key: string) => (unsaved.has(key) ? unsaved.get(key) : host.read(key))
  return {
    get,
    set(key, value) {
      // The base library keeps reads in memory, so looking first is cheaper than removing nothing.
      const saved = (!value && host.read(key) === '') || host.write(key, value)
      if (saved) unsaved.delete(key)
      else unsaved.set(key, value)
      return saved
    },
  }
}
