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
/** Enough for about thirty records without their data. */
const ROOM_BYTES = 16_384
const LEAST_ROOM_BYTES = 256

export interface Archive {
  loadAll(): WriteRecord[]
  /** Returns whether it is stored. Its data and its answer are left out if need be, unless it is queued. */
  save(write: WriteRecord): boolean
  remove(id: string): void
  /** Sets room aside without blocking, for a launch that has made no write yet. */
  reserveLater(): void
}

export function createArchive({ storage }: Host, spillCache: () => void): Archive {
  let room = 0

  function reserve(): void {
    for (let bytes = ROOM_BYTES; bytes > room && bytes >= LEAST_ROOM_BYTES; bytes /= 2)
      if (storage.write(ROOM_KEY, ' '.repeat(bytes))) room = bytes
  }

  function put(write: WriteRecord): boolean {
    const text = JSON.stringify({ ...write, reply: write.reply && pack(write.reply) })
    return byteLength(text) <= MAX_STORED_BYTES && storage.write(WRITE_KEY + write.id, text)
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
    save(write) {
      if (put(write)) return true
      // A pending write is worth more than any cached answer.
      const fits = byteLength(JSON.stringify(write)) <= MAX_STORED_BYTES
      if (fits) spillCache()
      if (fits && put(write)) return true
      // A queued write is nothing without its data. It is refused if new, and keeps what is stored otherwise.
      const isQueued = write.status === 'queued'
      if (isQueued && !write.queue?.wasSent) return false
      const bare = isQueued ? write : { ...write, data: undefined, result: undefined, reply: undefined }
      if (put(bare)) return true
      storage.remove(ROOM_KEY)
      room = 0
      const isStored = put(bare)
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
