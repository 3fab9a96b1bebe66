/** The list of pending writes, one for all clients. It is read from storage once, and then written through. */
import type { Host } from '../host/host'
import { createSignal } from '../values/callbacks'
import { remember } from '../values/collections'
import type { Activity } from './activity'
import { ROOM_KEY, WRITE_KEY, type Archive } from './archive'
import { belongsTo, isOpen, type Owner, type WriteRecord, type WriteStatus } from './record'

export const MAX_WRITES = 2000
/** How long an unknown write still guards its intent once it is dismissed. */
const DISMISSED_GUARD = 24 * 3600_000
/** The moment for what ended in an earlier launch: after every answer that it cached, and before any read of this one. */
const BEFORE_LAUNCH = 0.5

export interface Ledger {
  /** Oldest first, of all accounts, dismissed ones included. It takes in what another copy of the library has added. */
  all(): ReadonlyMap<string, WriteRecord>
  /** The same, but nothing until a write or the app has needed them, or storage has shown that it holds some. */
  loaded(): ReadonlyMap<string, WriteRecord>
  /** One account's writes for an intent, oldest first. */
  forIntent(intent: string | undefined, account: string): WriteRecord[]
  statusOf(write: WriteRecord): WriteStatus
  isOut(write: WriteRecord): boolean

  /** Runs `edit`, then stores what it touched and tells watchers once. The changes below belong inside it. */
  change<T>(edit: () => T): T
  /** Stores a new write at once. Returns whether that worked. If not, it is kept in memory unless storing `isRequired`. */
  add(write: WriteRecord, isRequired?: boolean): boolean
  update(write: WriteRecord, fields?: Partial<WriteRecord>): void
  /** Stores a write at once, and tells nobody. Returns whether that worked. */
  store(write: WriteRecord): boolean
  /** Counts a caller who waits for it. Returns what ends that wait, and is harmless to call again. */
  noteOut(write: WriteRecord): () => void
  remove(write: WriteRecord): void

  /** A write has been made, so that none before it can be plainly retried, `except` the one that it repeats. */
  noteWrite(owner: Owner, except?: WriteRecord): void
  /** Passes writes made with no account to this one: those of one home, or all. */
  adopt(account: string, home?: string): void
  /** Called after each change. */
  listen: (listener: () => void) => () => void
  /** Called when writes of earlier launches have been read. */
  onLoad: (listener: () => void) => void
}

export function createLedger(host: Host, archive: Archive, activity: Activity): Ledger {
  const writes = new Map<string, WriteRecord>()
  const byIntent = new Map<string | undefined, Set<WriteRecord>>()
  const latest = new Set<WriteRecord>()
  const callers = new WeakMap<WriteRecord, Set<object>>()
  const touched = new Set<WriteRecord>()
  const unsaved = new Set<WriteRecord>()
  const changes = createSignal()
  const loads = createSignal()
  /** The logins so far, for the writes that are still to be read. */
  const adoptions: ((write: WriteRecord) => void)[] = []
  let isOpened = false
  let latestOrder = 0
  let depth = 0

  const isListed = (write: WriteRecord) => writes.get(write.id) === write
  const isOut = (write: WriteRecord) => !!callers.get(write)?.size
  const statusOf = (write: WriteRecord) => (isOut(write) && !write.reply ? 'sending' : write.status)
  const hasLapsed = ({ dismissedAt = Infinity }: WriteRecord) => host.now() - dismissedAt > DISMISSED_GUARD

  function index(write: WriteRecord): void {
    writes.set(write.id, write)
    latestOrder = write.order
    if (write.intent) remember(byIntent, write.intent, () => new Set<WriteRecord>()).add(write)
    if (write.isLatest) latest.add(write)
  }

  /** Tells live pages what has become of a write. */
  function publish(write: WriteRecord, endedAt: number): void {
    const { id, home, account, name, invalidates, error } = write
    const status = statusOf(write)
    const known = activity.acts.get(id)
    const goesOn = isListed(write) && !write.dismissedAt && (/queued|sending/.test(status) || isOpen(write))
    if (!goesOn && known?.endedAt && known.status === status) return void (known.account = account)
    const data = known?.data ?? write.data
    const isRefused = error?.code === 'BUSINESS'
    activity.put({
      id,
      home,
      account,
      name,
      data,
      size: known?.size,
      invalidates,
      status,
      isRefused,
      endedAt: goesOn ? undefined : endedAt,
    })
  }

  function load(): void {
    isOpened = true
    if (archive.isRead()) return
    const stored = archive.loadRest().filter(({ id }) => !writes.has(id))
    if (!stored.length) return
    const inOrder = [...writes.values(), ...stored].sort((a, b) => a.order - b.order)
    writes.clear()
    byIntent.clear()
    inOrder.forEach(index)
    change(() => {
      for (const adopt of adoptions) stored.forEach(adopt)
      for (const write of stored) {
        if (hasLapsed(write)) remove(write)
        else publish(write, BEFORE_LAUNCH)
      }
    })
    changes.emit()
    loads.emit()
  }

  function change<T>(edit: () => T): T {
    depth++
    try {
      return edit()
    } finally {
      if (!--depth && touched.size) {
        const changed = [...touched]
        touched.clear()
        for (const write of changed) if (unsaved.delete(write) && isListed(write)) archive.save(write)
        for (const write of changed) publish(write, host.moment())
        changes.emit()
      }
    }
  }

  function update(write: WriteRecord, fields?: Partial<WriteRecord>): void {
    touched.add(Object.assign(write, fields))
    unsaved.add(write)
    if (write.isLatest && isListed(write)) latest.add(write)
  }

  function remove(write: WriteRecord): void {
    if (!isListed(write)) return
    writes.delete(write.id)
    latest.delete(write)
    const siblings = byIntent.get(write.intent)
    if (siblings?.delete(write) && !siblings.size) byIntent.delete(write.intent)
    archive.remove(write.id)
    touched.add(write)
  }

  function all(): ReadonlyMap<string, WriteRecord> {
    archive.takeTurn()
    load()
    return writes
  }

  host.storage.keysLater((keys) => {
    if (!keys || keys.some((key) => key.startsWith(WRITE_KEY))) load()
    else if (!isOpened && !keys.includes(ROOM_KEY)) archive.reserveLater()
  })

  return {
    all,
    loaded: () => writes,
    forIntent(intent, account) {
      load()
      const isTheirs = (write: WriteRecord) => write.account === account || (!account && write.guardsNoAccount)
      return [...(byIntent.get(intent) ?? [])].filter((write) => isTheirs(write) && !hasLapsed(write))
    },
    statusOf,
    isOut,
    change,
    add(write, isRequired) {
      if (all().size >= MAX_WRITES) {
        const spare = [...writes.values()].filter((other) => other.status !== 'queued' && !isOut(other))
        const oldest = spare.find((other) => other.dismissedAt) ?? spare[0]
        if (oldest) remove(oldest)
      }
      // It must come after those that could not be read, whose places are not known.
      write.order = Math.max(latestOrder + 1, archive.isRead() ? 0 : host.now())
      const isStored = archive.save(write, isRequired)
      if (isStored || !isRequired) {
        index(write)
        touched.add(write)
      }
      return isStored
    },
    update,
    store: (write) => archive.save(write),
    noteOut(write) {
      const caller = {}
      const waiting = (callers.get(write) ?? new Set<object>()).add(caller)
      callers.set(write, waiting)
      touched.add(write)
      return () => void (waiting.delete(caller) && touched.add(write))
    },
    remove,
    noteWrite(owner, except) {
      load()
      for (const write of latest) {
        if (write === except || !belongsTo(write, owner)) continue
        latest.delete(write)
        write.isLatest = false
        archive.save(write)
      }
    },
    adopt(account, home) {
      const isOwnerless = (write: Owner) => !write.account && (home ?? write.home) === write.home
      const pass = (write: WriteRecord) => isOwnerless(write) && update(write, { account, guardsNoAccount: !!home })
      for (const act of activity.acts.values()) if (isOwnerless(act)) act.account = account
      if (!archive.isRead()) adoptions.push(pass)
      change(() => writes.forEach(pass))
    },
    listen: changes.listen,
    onLoad: loads.listen,
  }
}
