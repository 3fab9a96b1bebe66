import { ENTRY_KEY } from './formats'
import type { Host } from './host'
import { byteLength } from './text'

/** Phones have failed on keys of half their documented 1 MB. */
const MAX_ENTRY_BYTES = 256 * 1024
/** More than any entry's key takes. */
const KEY_BYTES = 48

interface Slot {
  key: string
  bytes: number
  order: number
  /** The flight of this launch that gave the text. */
  flight?: number
}

/** Texts in storage, within a size, least recently used out first. Each key states its entry's size and order. */
export interface Shelf {
  get(id: string): unknown
  /** Whether the text under `id` came from an earlier flight than this one, if there is any. */
  isOlder(id: string, flight: number): boolean
  set(id: string, text: string, flight?: number): void
  /** Counts as a use. */
  touch(id: string, text: string): void
  clear(): void
}

export function createShelf(host: Host, capacity: () => number): Shelf {
  /** In order of use. */
  const slots = new Map<string, Slot>()
  let opened = false
  let total = 0
  let latest = 0

  function drop(id: string): void {
    const slot = slots.get(id)
    if (!slot) return
    slots.delete(id)
    total -= slot.bytes
    host.write(slot.key)
  }

  function put(id: string, slot: Slot): void {
    drop(id)
    slots.set(id, slot)
    total += slot.bytes
    latest = Math.max(latest, slot.order)
  }

  function open(): void {
    if (opened) return
    opened = true
    host
      .keys()
      .filter((key) => key.startsWith(ENTRY_KEY))
      .map((key): [string, Slot] => {
        const [id = '', bytes, order] = key.slice(ENTRY_KEY.length).split(':')
        return [id, { key, bytes: Number(bytes) || 0, order: Number(order) || 0 }]
      })
      .sort((a, b) => a[1].order - b[1].order)
      .forEach(([id, slot]) => put(id, slot))
  }

  function set(id: string, text: string, flight?: number): void {
    open()
    const bytes = byteLength(JSON.stringify(text)) + KEY_BYTES
    const order = latest + 1
    const key = `${ENTRY_KEY}${id}:${bytes}:${order}`
    const fits = bytes <= Math.min(MAX_ENTRY_BYTES, capacity())
    if (fits && host.write(key, text)) put(id, { key, bytes, order, flight })
    while (total > capacity()) drop(slots.keys().next().value as string)
  }

  return {
    get(id) {
      open()
      const slot = slots.get(id)
      return slot && host.read(slot.key)
    },
    isOlder(id, flight) {
      const slot = slots.get(id)
      return !slot || (slot.flight || 0) < flight
    },
    set,
    touch(id, text) {
      const slot = slots.get(id)
      if (!slot) return
      // Only an entry in the older half is worth a write, to keep its place for the next launch.
      if (slots.size > 1 && slot.order <= latest - slots.size / 2) return set(id, text, slot.flight)
      slots.delete(id)
      slots.set(id, slot)
    },
    clear() {
      // Another client may have stored entries since this one looked.
      slots.clear()
      total = 0
      opened = false
      open()
      for (const id of slots.keys()) drop(id)
    },
  }
}
