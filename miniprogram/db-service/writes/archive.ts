/** Keeps write records in storage, one key each, so that the cost of one does not grow with the others. */
import type { Host } from '../host/host'
import { MAX_STORED_BYTES, pack, unpack } from '../values/codec'
import { quietly } from '../values/callbacks'
import { isNumber, isText } from '../values/guards'
import { byteLength } from '../values/text'
import type { WriteRecord } from './record'

/** Then a write's id. Holds its record as JSON, with `reply` packed. */
export const WRITE_KEY = 'dbs:write1:'
/** Holds padding, which gives way when the app has filled the rest of storage. */
export const ROOM_KEY = 'dbs:room1'
/** Enough for about forty records with little data. */
const ROOM_BYTES = 16_384
const LEAST_ROOM_STEP = 32
/** A record that is longer gives up its data before it takes from the room. */
const ROOM_SHARE = 1024

export interface Archive {
  loadAll(): WriteRecord[]
  /**
   * Returns whether it is stored. Its answer and then its data are left out if need be, unless it is queued. A write
   * that `canBeRefused` takes nothing from the room.
   */
  save(write: WriteRecord, canBeRefused?: boolean): boolean
  remove(id: string): void
  /** Sets room aside without blocking, for a launch that has made no write yet. */
  reserveLater(): void
}

export function createArchive({ storage }: Host, spillCache: () => void): Archive {
  let room = 0

  /** Takes back as much of the room as is free, before the app can. */
  function reserve(): void {
    for (let step = ROOM_BYTES; step >= LEAST_ROOM_STEP; step /= 2)
      if (room + step <= ROOM_BYTES && storage.write(ROOM_KEY, ' '.repeat(room + step))) room += step
  }

  const textOf = (write: WriteRecord) => JSON.stringify({ ...write, reply: write.reply && pack(write.reply) })

  function put(write: WriteRecord): boolean {
    const text = textOf(write)
    const store = () => storage.write(WRITE_KEY + write.id, text)
    // A pending write is worth more than any cached answer.
    return byteLength(text) <= MAX_STORED_BYTES && (store() || (spillCache(), store()))
  }

  function load(key: string): WriteRecord | undefined {
    const write = quietly(() => JSON.parse(storage.read(key) as string) as WriteRecord)
    if (!write || !isText(write.token) || !isNumber(write.order)) return undefined
    write.reply &&= unpack(write.reply as never) as WriteRecord['reply']
    return write
  }

  return {
    loadAll() {
      room = (storage.read(ROOM_KEY) as string | undefined)?.length ?? 0
      reserve()
      const writes = storage.keys(WRITE_KEY).map(load)
      return writes.filter((write) => !!write).sort((a, b) => a.order - b.order)
    },
    save(write, canBeRefused) {
      if (put(write)) return true
      if (canBeRefused) return false
      // The server can give an answer again. A queued write is nothing without its data.
      const unanswered = { ...write, result: undefined, reply: undefined }
      const isKeptWhole = write.status === 'queued' || textOf(unanswered).length <= ROOM_SHARE
      const least = isKeptWhole ? unanswered : { ...unanswered, data: undefined }
      if (put(unanswered) || put(least)) return true
      storage.remove(ROOM_KEY)
      room = 0
      const isStored = put(least) || (write.status !== 'queued' && put({ ...least, data: undefined }))
      reserve()
      return isStored
    },
    remove(id) {
      storage.remove(WRITE_KEY + id)
      reserve()
    },
    reserveLater: () => storage.writeLater(ROOM_KEY, ' '.repeat(ROOM_BYTES)),
  }
}
