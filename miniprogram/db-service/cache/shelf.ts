import type { Storage } from '../host/storage'
import { MAX_STORED_BYTES } from '../values/codec'
import { byteLength } from '../values/text'

/** Then `id,bytes,order`, so that the list of keys is the cache's whole index. */
const ENTRY_KEY = 'dbs:cache1:'
/** Holds 1. When it has gone the app has cleared its storage, often to sign out, and memory must not outlast that. */
const MARK_KEY = 'dbs:mark1'
/** More than any entry's key takes. */
const KEY_BYTES = 60

interface Slot {
  id: string
  key: string
  bytes: number
  order: number
  /** The memory tier: the text, once this launch has read or stored it. */
  text?: string
}

/** Texts by id, in memory and in storage, within a size that the least recently used give way to. */
export interface Shelf {
  get(id: string): string | undefined
  /** Returns false, and changes nothing, for a text that is too large. */
  put(id: string, text: string, maxBytes: number): boolean
  remove(id: string): void
  /** Frees storage, and keeps in memory what is there. */
  spill(): void
  clear(): void
}

export function createShelf(storage: Storage): Shelf {
  /** Least recently used first. */
  const slots = new Map<string, Slot>()
  let isIndexed = false
  let isMarked = false
  let totalBytes = 0
  let latestOrder = 0

  function drop(slot: Slot | undefined): void {
    if (!slot) return
    slots.delete(slot.id)
    totalBytes -= slot.bytes
    storage.remove(slot.key)
  }

  function add(slot: Slot): void {
    drop(slots.get(slot.id))
    slots.set(slot.id, slot)
    totalBytes += slot.bytes
    latestOrder = slot.order
  }

  function slotOf(key: string): Slot {
    const [id = '', bytes, order] = key.slice(ENTRY_KEY.length).split(',')
    return { id, key, bytes: Number(bytes) || 0, order: Number(order) || 0 }
  }

  function find(id: string): Slot | undefined {
    if (!isIndexed) {
      isIndexed = true
      isMarked = storage.write(MARK_KEY, 1)
      const stored = storage.keys(ENTRY_KEY).map(slotOf)
      stored.sort((a, b) => a.order - b.order).forEach(add)
    }
    return slots.get(id)
  }

  function forget(): void {
    slots.clear()
    totalBytes = 0
    isIndexed = isMarked = false
  }

  const spill = () => storage.keys(ENTRY_KEY).forEach(storage.remove)

  return {
    get(id) {
      if (isMarked && !storage.read(MARK_KEY)) forget()
      const slot = find(id)
      if (!slot) return undefined
      slots.delete(id)
      slots.set(id, slot)
      return (slot.text ??= storage.read(slot.key) as string | undefined)
    },
    put(id, text, maxBytes) {
      const bytes = byteLength(JSON.stringify(text)) + KEY_BYTES
      if (bytes > Math.min(MAX_STORED_BYTES, maxBytes)) return false
      find(id)
      const order = latestOrder + 1
      const key = `${ENTRY_KEY}${id},${bytes},${order}`
      add({ id, key, bytes, order, text })
      for (const oldest of slots.values()) {
        if (totalBytes <= maxBytes) break
        drop(oldest)
      }
      storage.write(key, text)
      return true
    },
    remove: (id) => drop(find(id)),
    spill,
    clear() {
      spill()
      storage.remove(MARK_KEY)
      forget()
    },
  }
}
