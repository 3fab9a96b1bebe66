/** The stored record of one intent. Its `_id` is unique, so the database decides which send's answer stands. */
import { randomBytes } from 'crypto'
import type { Question, Ticket, Verdict } from '../../miniprogram/db-service/protocol/wire'
import { insist, Overtaken, ownStep } from '../db-failure'
import { endsAtRefusal, isAppKey, isQuestion } from '../intent'
import type { Database, SdkTransaction } from '../sdk'
import { INTERRUPTED, looksRefused, type Answer } from '../verdict'
import type { Address } from './address'
import { COLLECTION } from './collection'
import { closuresOf, final, isRefusal, type Closure, type Progress, type Sender, type Stored } from './format'
import { Slot } from './slot'

/** A call has a token, an `options.key`, or both. */
export interface Intent {
  token?: { address: Address; request: Ticket | Question; fingerprint: string }
  key?: Address
}

/** Stands in `replay.call` for a caller that had no ticket. */
const NO_CALL = 'key'

/** One send's or question's hold on a receipt, which may or may not be stored yet. */
export class Receipt {
  readonly #owner = randomBytes(16).toString('hex')
  readonly #db: Database
  readonly #request?: Ticket | Question
  readonly #sender: Sender = {}
  /** The calls whose answer is wanted. */
  readonly #calls: string[] = []
  readonly #token?: Slot
  readonly #key?: Slot
  readonly #slots: Slot[] = []

  constructor(db: Database, { token, key }: Intent) {
    this.#db = db
    if (token) {
      const { request, fingerprint } = token
      this.#request = request
      this.#calls = isQuestion(request) ? request.calls : [request.call]
      this.#sender = isQuestion(request) ? { fingerprint } : { call: request.call, fingerprint }
      this.#slots.push((this.#token = new Slot(db, token.address)))
    }
    if (key) this.#slots.push((this.#key = new Slot(db, key)))
  }

  /** Whether the token may have been sent before. */
  get isResend(): boolean {
    return !isQuestion(this.#request) && Boolean(this.#request?.resend)
  }

  /** The call's id, if its client obeys `retryAfter`. A 0.1.0 client, whose tickets have no `earlier`, does not. */
  get returningCall(): string | undefined {
    const request = this.#request
    return request && !isQuestion(request) && request.earlier ? `${request.token} ${request.call}` : undefined
  }

  /** Changes when a look-up learns something that the next write has to build on. */
  get revision(): string {
    return this.#slots.map(({ id, stored }) => `${id}:${stored?.owner}`).join()
  }

  /** Whether a look-up has shown that this send's claim landed, although its reply was lost. */
  get claimed(): boolean {
    return this.#slots.some(({ stored }) => stored?.owner === this.#owner)
  }

  /** How many of a transaction's operations it takes to store. */
  get operations(): number {
    return this.#slots.reduce((sum, { stored }) => sum + (stored ? 2 : 1), 0)
  }

  /** Whether a claim is a single insert, which needs no transaction. */
  get isNew(): boolean {
    return this.operations === 1
  }

  /** What is stored for this send or question, or nothing if its calls are still free to run. */
  async lookUp(): Promise<Answer | undefined> {
    const stored = await this.#token?.read()
    if (this.#calls.length && !this.#stillOpen(this.#calls).length) return this.#closedAnswer(closuresOf(stored))
    return (await this.#answerFrom(stored, this.#token)) ?? this.#keyAnswer()
  }

  /** Adds the verdict to a transaction. Fails if any send has stored this receipt, or is storing it. */
  async addTo(transaction: SdkTransaction, verdict: Verdict, hadEffect: boolean): Promise<void> {
    if (!isRefusal(verdict) && (hadEffect || !looksRefused(verdict))) return this.#write(transaction, final(verdict))
    // The handler may have refused because it saw the effect of another call with this key.
    if (await this.#keyAnswer()) throw new Overtaken('its key')
    if (!this.#token) return
    const ticket = this.#request as Ticket
    const endsToken = isRefusal(verdict) ? endsAtRefusal(ticket) : !isAppKey(ticket)
    if (endsToken) return this.#write(transaction, final(verdict), [this.#token])
    const calls = this.#stillOpen([ticket.call, ...(ticket.earlier ?? [])])
    await this.#close(transaction, { calls, refusal: { ...this.#sender, verdict } })
  }

  /** Adds a question's bar to a transaction. The answer holds once that has committed. */
  async bar(transaction: SdkTransaction): Promise<Answer> {
    await this.#close(transaction, { calls: this.#stillOpen(this.#calls) })
    return this.#closedAnswer(closuresOf(this.#token!.stored))
  }

  /** Takes the sole right to run the handler, for `lease` ms. */
  claim(into: SdkTransaction | Database, lease: number): Promise<void> {
    return this.#write(into, { state: 'running', leaseEndsAt: new Date(Date.now() + lease) })
  }

  /** Ends this send's claim. The verdict exists nowhere else, so a failed write is tried again. */
  async record(verdict: Verdict): Promise<Answer> {
    const ids = this.#slots.map(({ id }) => id)
    if (await insist('record the answer', () => this.#finish(ids, this.#owner, verdict))) return verdict
    return (
      (await this.lookUp()) ?? {
        status: 'unavailable',
        message: `This call's receipt was removed from ${COLLECTION} as it ran. Leave removals to sweepReceipts.`,
      }
    )
  }

  async #write(into: SdkTransaction | Database, progress: Progress, slots = this.#slots): Promise<void> {
    for (const slot of slots) await slot.write(into, { ...progress, ...this.#sender, owner: this.#owner })
  }

  #close(transaction: SdkTransaction, closure: Closure): Promise<void> {
    return this.#token!.write(transaction, { state: 'open', owner: this.#owner }, closure)
  }

  #stillOpen(calls: string[]): string[] {
    const closed = new Set(closuresOf(this.#token?.stored).flatMap((closure) => closure.calls))
    return [...new Set(calls)].filter((call) => !closed.has(call))
  }

  #closedAnswer(closures: Closure[]): Answer {
    const relevant = closures.filter(
      ({ calls, refusal }) => refusal && calls.some((call) => this.#calls.includes(call)),
    )
    const refusal = relevant.pop()?.refusal
    return refusal ? this.#replayed(refusal.verdict, refusal, this.#token) : { status: 'barred' }
  }

  async #keyAnswer(): Promise<Answer | undefined> {
    return this.#answerFrom(await this.#key?.read(), this.#key)
  }

  async #answerFrom(stored: Stored | undefined, slot?: Slot): Promise<Answer | undefined> {
    if (!stored || stored.state === 'open') return undefined
    const mine = stored.owner === this.#owner
    if (stored.state === 'final') {
      const verdict = JSON.parse(stored.verdict) as Verdict
      return mine ? verdict : this.#replayed(verdict, stored, slot)
    }
    if (mine) return undefined
    const lapsed = Date.now() > stored.leaseEndsAt.getTime()
    // Stored before it is told, so that a frozen owner that wakes cannot record another answer.
    const ended = lapsed && (await ownStep('end a claim', this.#finish([stored._id], stored.owner, INTERRUPTED)))
    return ended ? this.#replayed(INTERRUPTED, stored, slot) : { status: 'pending' }
  }

  #replayed(verdict: Verdict, { call = NO_CALL, fingerprint }: Sender, slot?: Slot): Answer {
    // `options.key` is the function's word that two calls are the same, whatever else they carry.
    const sameData = slot === this.#key || fingerprint === this.#sender.fingerprint
    return { ...verdict, replay: { call, sameData } }
  }

  /** Stores the verdict in those of `ids` that `owner` still claims. Resolves to whether that was all of them. */
  async #finish(ids: string[], owner: string, verdict: Verdict): Promise<boolean> {
    const claims = this.#db.collection(COLLECTION).where({ _id: this.#db.command.in(ids), owner, state: 'running' })
    return (await claims.update({ data: final(verdict) })).stats.updated === ids.length
  }
}
