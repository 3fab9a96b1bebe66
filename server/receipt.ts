/** The stored record of one intent. Its `_id` is unique, so the database decides which send's answer stands. */
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Verdict } from '../miniprogram/db-service/protocol/wire'
import { DbFailure, kindOf, own } from './db-failure'
import type { Database, Query, SdkTransaction } from './sdk'
import { INTERRUPTED, type Answer } from './verdict'

export const COLLECTION = 'db_service_receipts'
const FORMAT_VERSION = 1
/** A swept token would run again, so this far outlasts the 24 hours for which a client keeps one. */
const RETENTION = 7 * 24 * 3600_000
/** Tries and pause for the two steps that a later send cannot take over at no cost. */
const TRIES = 3
const PAUSE = 50

interface Sender {
  /** Both are absent for `options.key`, whose callers are not told of a replay. */
  call?: string
  fingerprint?: string
}

/** The verdict is one JSON string, since the SDK reinterprets `$` keys, dots and GeoJSON shapes in objects. */
type Progress = { state: 'running'; leaseEndsAt: Date } | { state: 'final'; verdict: string }

type Stored = Sender & Progress & { _id: string; v: number; owner: string; expiresAt: Date; _openid?: string }

const final = (verdict: Verdict): Progress => ({ state: 'final', verdict: JSON.stringify(verdict) })

/** The receipts that match. A collection that does not exist yet holds none. */
export async function find<T>(query: Query): Promise<T[]> {
  try {
    return (await query.get()).data as T[]
  } catch (error) {
    if (kindOf(error) === 'no-collection') return []
    throw new DbFailure('read receipts', error)
  }
}

async function insist<T>(step: string, request: () => Promise<T>): Promise<T> {
  for (let tries = 1; tries < TRIES; tries++) {
    try {
      return await request()
    } catch {
      await sleep(PAUSE * tries)
    }
  }
  return own(step, request())
}

/** One send's hold on a receipt, which may or may not be stored yet. */
export class Receipt {
  readonly #owner = randomUUID()
  readonly #db: Database
  readonly #id: string
  readonly #sender: Sender

  constructor(db: Database, id: string, sender: Sender) {
    this.#db = db
    this.#id = id
    this.#sender = sender
  }

  /** What the stored receipt says to this send, or nothing if none is stored. */
  async lookUp(): Promise<Answer | undefined> {
    const stored = await this.#read()
    return stored && this.#answerFrom(stored)
  }

  /** Adds the verdict to a transaction. Fails if any send has stored this receipt, or is storing it. */
  addTo(transaction: SdkTransaction, verdict: Verdict): Promise<unknown> {
    return this.#insert(transaction, final(verdict))
  }

  /** Takes the sole right to run the handler and returns nothing, or returns the answer of the send that has it. */
  async claim(lease: number): Promise<Answer | undefined> {
    try {
      await this.#insert(this.#db, { state: 'running', leaseEndsAt: new Date(Date.now() + lease) })
    } catch (error) {
      // A duplicate has no dependable error code, and a claim whose reply was lost has landed.
      const stored = await this.#read()
      if (!stored) throw error
      if (stored.owner !== this.#owner || stored.state === 'final') return this.#answerFrom(stored)
    }
  }

  /** Ends this send's claim. The verdict exists nowhere else, so a failed write is tried again. */
  async record(verdict: Verdict): Promise<Answer> {
    if (await insist('record the answer', () => this.#finish(this.#owner, verdict))) return verdict
    return (await this.lookUp()) ?? { status: 'unavailable', message: 'The claim has been removed.' }
  }

  /** A racer may create it first, and that error's text is undocumented, so success is judged by a read. */
  async createCollection(): Promise<void> {
    await insist(`create the collection ${COLLECTION}`, () =>
      this.#db.createCollection(COLLECTION).catch(async (error: unknown) => {
        const [probe] = await Promise.allSettled([this.#where({}).get()])
        if (probe.status === 'rejected') throw error
      }),
    )
  }

  async #answerFrom(stored: Stored): Promise<Answer> {
    if (stored.state === 'running') {
      const lapsed = Date.now() > stored.leaseEndsAt.getTime()
      // Stored before it is told, so that a frozen owner that wakes cannot record another answer.
      const ended = lapsed && (await own('end a claim', this.#finish(stored.owner, INTERRUPTED)))
      return ended ? this.#answerFrom({ ...stored, ...final(INTERRUPTED) }) : { status: 'pending' }
    }
    const verdict = JSON.parse(stored.verdict) as Verdict
    if (stored.owner === this.#owner || stored.call === undefined) return verdict
    return { ...verdict, replay: { call: stored.call, sameData: stored.fingerprint === this.#sender.fingerprint } }
  }

  async #read(): Promise<Stored | undefined> {
    const [stored] = await find<Stored>(this.#where({}))
    // The platform stamps `_openid` on whatever a client adds, and a new collection lets clients add.
    if (stored?._openid) throw new DbFailure(`trust receipt ${this.#id}`, 'a client wrote it')
    if (stored && stored.v !== FORMAT_VERSION)
      throw new DbFailure(`read receipt ${this.#id}`, `its format is version ${stored.v}`)
    return stored
  }

  #insert(into: Database | SdkTransaction, progress: Progress): Promise<unknown> {
    const expiresAt = new Date(Date.now() + RETENTION)
    const data: Stored = {
      _id: this.#id,
      v: FORMAT_VERSION,
      owner: this.#owner,
      ...this.#sender,
      ...progress,
      expiresAt,
    }
    return own('store the receipt', into.collection(COLLECTION).add({ data }))
  }

  /** Compare and set. The SDK drops `undefined` from a condition, so every value in this one is a string. */
  async #finish(owner: string, verdict: Verdict): Promise<boolean> {
    const { stats } = await this.#where({ owner, state: 'running' }).update({ data: final(verdict) })
    return stats.updated === 1
  }

  #where(condition: Record<string, string>): Query {
    return this.#db.collection(COLLECTION).where({ _id: this.#id, ...condition })
  }
}
