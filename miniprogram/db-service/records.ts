import type { Host } from './host'

/** Small records that must hold for this launch even when the phone's storage is full or broken. */
export interface Records {
  load(key: string): unknown
  /** Removes the key when there is no value. Returns whether storage shows the change. */
  save(key: string, value?: unknown): unknown
}

export function createRecords(host: Host): Records {
  const unsaved = new Map<string, unknown>()
  return {
    load: (key) => (unsaved.has(key) ? unsaved.get(key) : host.load(key)),
    save: (key, value) =>
      unsaved.set(key, value) && host.save(key, value) && !host.load(key) === !value && unsaved.delete(key),
  }
}
