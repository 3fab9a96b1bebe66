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
/** Holds the id of the copy of the library that last used the list. An independent subpackage has a copy of its own. */
const TURN_KEY = 'dbs:turn1'
/** Enough for about forty records with little data. */
const ROOM_BYTES = 16_384
const LEAST_ROOM_STEP = 32
/** A record that is longer gives up its answer and its data before it takes from the room. */
const ROOM_SHARE = 1024
const NO_ANSWER = { result: undefined, reply: undefined }

export interface Archive {
  /** The records that it has not given yet. Phones fail to read early in a launch, so what failed is tried again. */
  loadRest(): WriteRecord[]
  isRead: () => boolean
  /** Comes before a write is added. If another copy has had a turn since this one's last, `loadRest` starts again. */
  takeTurn(): void
  /**
   * Returns whether it is stored. Its answer and then its data are left out if need be, unless it is queued. A write
   * that `canBeRefused` takes nothing from the room.
   */
  save(write: WriteRecord, canBeRefused?: boolean): boolean
  remove(id: string): void
  /** Sets room aside without blocking, for a launch that has made no write yet. */
  reserveLater(): void
}

export function createArchive(host: Host, spillCache: () => void): Archive {
  const { storage } = host
  let room = 0
  /** The keys that are still to be read, once they have been listed. */
  let unread: string[] | undefined
  let turn: unknown

  /** Takes back as much of the room as is free, before the app can. */
  function reserve(): void {
    for (let step = ROOM_BYTES; step >= LEAST_ROOM_STEP; step /= 2)
      if (room + step <= ROOM_BYTES && storage.write(ROOM_KEY, ' '.repeat(room + step))) room += step
  }

  function put(key: string, text: string, mayTakeRoom: boolean): boolean {
    const store = () => storage.write(key, text)
    if (byteLength(text) > MAX_STORED_BYTES) return false
    // A pending write is worth more than any cached answer.
    if (store() || (spillCache(), store())) return true
    if (!mayTakeRoom) return false
    storage.remove(ROOM_KEY)
    room = 0
    const isStored = store()
    reserve()
    return isStored
  }

  function load(key: string): WriteRecord | undefined {
    const text = storage.read(key)
    if (!text) unread!.push(key)
    const write = quietly(() => JSON.parse(text as string) as WriteRecord)
    if (!write || !isText(write.token) || !isNumber(write.order)) return undefined
    write.reply &&= unpack(write.reply as never) as WriteRecord['reply']
    return write
  }

  return {
    loadRest() {
      if (!unread) {
        room = (storage.read(ROOM_KEY) as string | undefined)?.length ?? 0
        reserve()
        unread = storage.tryKeys(WRITE_KEY)
      }
      return (unread?.splice(0) ?? []).map(load).filter((write) => !!write)
    },
    isRead: () => unread?.length === 0,
    takeTurn() {
      const latest = storage.read(TURN_KEY)
      if (turn && latest === turn) return
      if (turn && latest) unread = undefined
      const own = host.uniqueId()
      turn = storage.write(TURN_KEY, own) ? own : latest
    },
    save(write, canBeRefused) {
      // The server can give an answer again. A queued write is nothing without its data.
      const omissions = write.status === 'queued' ? [{}] : [{}, NO_ANSWER, { ...NO_ANSWER, data: undefined }]
      return omissions.some((omitted, index) => {
        const text = JSON.stringify({ ...write, reply: write.reply && pack(write.reply), ...omitted })
        const isLeast = index === omissions.length - 1
        return put(WRITE_KEY + write.id, text, !canBeRefused && (isLeast || text.length <= ROOM_SHARE))
      })
    },
    remove(id) {
      storage.remove(WRITE_KEY + id)
      reserve()
    },
    reserveLater: () => storage.writeLater(ROOM_KEY, ' '.repeat(ROOM_BYTES)),
  }
}
