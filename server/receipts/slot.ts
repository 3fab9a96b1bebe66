/** The document for one token or key, as this send last saw it. Every write depends on its being still so. */
import { DbFailure, kindOf, ownStep, Overtaken } from '../db-failure'
import type { Database, SdkTransaction } from '../sdk'
import { nextId, type Address } from './address'
import { COLLECTION, find, RETENTION } from './collection'
import { closuresOf, reopened, VERSION_OF, type Closure, type Progress, type Sender, type Stored } from './format'

/**
 * A receipt that is someone else's is a signpost: it sends a reader on to `nextId`, so it has to outlast the receipt
 * there. This is by how much. More means that signposts are extended less often.
 */
const SIGNPOST_MARGIN = 24 * 3600_000

export class Slot {
  id: string
  stored?: Stored
  readonly #db: Database
  readonly #address: Address

  constructor(db: Database, address: Address) {
    this.#db = db
    this.#address = address
    this.id = address.id
  }

  async read(): Promise<Stored | undefined> {
    const { holder } = this.#address
    for (;;) {
      const [stored] = await find<Stored>(this.#db.collection(COLLECTION).where({ _id: this.id }))
      if (stored) checkReadable(stored)
      const next = stored && nextId(this.id, holder, stored.holder)
      if (!next) return (this.stored = stored && holder ? reopened(stored) : stored)
      await this.#keep(stored)
      this.id = next
    }
  }

  /** Fails if any send has written the document since it was read, or is writing it. */
  async write(into: SdkTransaction | Database, change: Progress & Sender & { owner: string }, closure?: Closure) {
    const { stored } = this
    const holder = this.#address.holder && { ...stored?.holder, ...this.#address.holder }
    const closed = [...closuresOf(stored), ...(closure ? [closure] : [])]
    const data: Omit<Stored, '_id'> = {
      v: VERSION_OF[change.state],
      ...change,
      ...(holder && { holder }),
      ...(closed.length > 0 && { closed: JSON.stringify(closed) }),
      expiresAt: new Date(Math.max(Date.now() + RETENTION, stored?.expiresAt.getTime() ?? 0)),
    }
    const collection = into.collection(COLLECTION)
    if (!stored) return void (await ownStep('store the receipt', collection.add({ data: { _id: this.id, ...data } })))

    const document = collection.doc(this.id)
    const current = await document.get().catch((error: unknown) => {
      if (kindOf(error) !== 'no-document') throw new DbFailure('read the receipt', error)
    })
    if (current?.data?.owner !== stored.owner) throw new Overtaken('its receipt')
    await ownStep('store the receipt', document.set({ data }))
  }

  /** Someone else's receipt shows the way to this one, so it must not be swept first. */
  async #keep({ _id, expiresAt }: Stored): Promise<void> {
    const needed = Date.now() + RETENTION
    if (expiresAt.getTime() > needed + SIGNPOST_MARGIN / 2) return
    const data = { expiresAt: new Date(needed + SIGNPOST_MARGIN) }
    await ownStep('extend a receipt', this.#db.collection(COLLECTION).where({ _id }).update({ data }))
  }
}

function checkReadable({ _id, _openid, v, state }: Stored): void {
  // The platform stamps `_openid` on whatever a client adds, and a new collection lets clients add.
  if (_openid)
    throw new DbFailure(
      `trust receipt ${_id}`,
      `a client wrote it. Remove it, and set ${COLLECTION} to 所有用户不可读写.`,
    )
  if (v !== VERSION_OF[state])
    throw new DbFailure(
      `read receipt ${_id}`,
      `its format is version ${v}. Deploy the release that wrote it, or a later one.`,
    )
}
