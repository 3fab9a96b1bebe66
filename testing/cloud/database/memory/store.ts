import { conflict } from '../errors'
import { MemoryOperations, type Changes, type Table } from './operations'
import { aggregate } from './query'
import type { Doc, Session, Store } from '../store'

/** Stored documents are never changed in place, so a snapshot needs only the versions that were replaced. */
class Collection implements Table {
  readonly documents = new Map<unknown, Doc>()
  readonly locks = new Map<unknown, MemorySession>()
  get = (id: unknown) => this.documents.get(id)
  values = () => this.documents.values()
}

/** A collection as one transaction sees it. In both maps, undefined stands for no document. */
class Snapshot implements Table {
  /** The earlier versions of what others have changed since. */
  readonly replaced: Changes = new Map()
  readonly written: Changes = new Map()

  constructor(
    readonly collection: Collection,
    private readonly isolated: boolean,
  ) {}

  get(id: unknown): Doc | undefined {
    if (this.written.has(id)) return this.written.get(id)
    return (this.isolated && this.replaced.has(id) ? this.replaced : this.collection).get(id)
  }

  *values(): Iterable<Doc> {
    const { documents } = this.collection
    const others = new Set([...this.replaced.keys(), ...this.written.keys()].filter((id) => !documents.has(id)))
    for (const ids of [documents.keys(), others]) {
      for (const id of ids) {
        const document = this.get(id)
        if (document) yield document
      }
    }
  }
}

class MemorySession extends MemoryOperations implements Session {
  private readonly snapshots = new Map<string, Snapshot>()
  private announceEnd!: () => void
  readonly ended = new Promise<void>((resolve) => (this.announceEnd = resolve))

  constructor(private readonly store: MemoryStore) {
    super(store.broken)
  }

  table(name: string): Snapshot {
    this.store.readers.add(this)
    if (!this.snapshots.has(name))
      this.snapshots.set(name, new Snapshot(this.store.table(name), !this.broken.includes('snapshots')))
    return this.snapshots.get(name)!
  }

  protected write(name: string, plan: (table: Table) => Changes): Promise<number> {
    const snapshot = this.table(name)
    const { locks } = snapshot.collection
    const changes = plan(snapshot)
    for (const [id, document] of changes) {
      const contested = snapshot.replaced.has(id) || (locks.get(id) ?? this) !== this
      if (contested && !this.broken.includes('conflicts')) throw conflict()
      locks.set(id, this)
      snapshot.written.set(id, document)
    }
    return Promise.resolve(changes.size)
  }

  commit(): Promise<void> {
    this.store.readers.delete(this)
    for (const [name, { written }] of this.snapshots) this.store.apply(name, written)
    return this.end()
  }

  abort(): Promise<void> {
    return this.broken.includes('rollback') ? this.commit() : this.end()
  }

  private end(): Promise<void> {
    this.store.readers.delete(this)
    for (const { collection, written } of this.snapshots.values()) {
      for (const id of written.keys()) collection.locks.delete(id)
    }
    return Promise.resolve(this.announceEnd())
  }
}

/** The embedded store: snapshots and locks here, MongoDB's operators from mingo. */
export class MemoryStore extends MemoryOperations implements Store {
  /** The transactions whose snapshot has begun. */
  readonly readers = new Set<MemorySession>()
  private readonly collections = new Map<string, Collection>()

  table(name: string): Collection {
    return this.collections.get(name) ?? new Collection()
  }

  protected async write(name: string, plan: (table: Table) => Changes): Promise<number> {
    const collection = this.table(name)
    for (;;) {
      const changes = plan(collection)
      const locked = [...changes.keys()].find((id) => collection.locks.has(id))
      if (locked === undefined) return this.apply(name, changes)
      await collection.locks.get(locked)!.ended
    }
  }

  apply(name: string, changes: Changes): number {
    const { documents } = this.table(name)
    for (const [id, document] of changes) {
      for (const reader of this.readers) {
        const { replaced } = reader.table(name)
        if (!replaced.has(id)) replaced.set(id, documents.get(id))
      }
      if (document) documents.set(id, document)
      else documents.delete(id)
    }
    return changes.size
  }

  createCollection(name: string): Promise<void> {
    return Promise.resolve(void this.collections.set(name, new Collection()))
  }

  async count(name: string, query: Doc): Promise<number> {
    return Object.keys(query).length ? (await this.find(name, query, {})).length : this.table(name).documents.size
  }

  async aggregate(name: string, pipeline: Doc[]): Promise<Doc[]> {
    const [first, ...rest] = pipeline
    const input = await this.find(name, (first?.$match as Doc | undefined) ?? {}, {})
    return aggregate(input, first?.$match ? rest : pipeline, (from) => [...this.table(from).values()])
  }

  begin(): Session {
    return new MemorySession(this)
  }

  close(): Promise<void> {
    return Promise.resolve(this.collections.clear())
  }
}
