/** What a receipt looks like in the database. */
import type { Verdict } from '../../miniprogram/db-service/protocol/wire'
import type { Holder } from './address'

/** The verdict is one JSON string, since the SDK reinterprets `$` keys, dots and GeoJSON shapes in objects. */
export type Progress =
  /** No call has had an effect. The document is there for its `closed` calls. */
  | { state: 'open' }
  /** An `atMostOnce` handler has been started. */
  | { state: 'running'; leaseEndsAt: Date }
  | { state: 'final'; verdict: string }

/** A server half that knows only version 1 would misread `open`, and refuses any other version. */
export const VERSION_OF: Record<Progress['state'], number> = { running: 1, final: 1, open: 2 }

/** The call that stored a verdict. Both are absent when it had no ticket. */
export interface Sender {
  call?: string
  fingerprint?: string
}

/** Calls that will never run: those that a refusal holds for, or else those that a question has barred. */
export interface Closure {
  calls: string[]
  refusal?: Sender & { verdict: Verdict }
}

export type Stored = Sender &
  Progress & {
    _id: string
    v: number
    /** A random id of the send that last wrote it, so it is also the document's revision. */
    owner: string
    holder?: Holder
    /** A `Closure[]` as JSON, oldest first. */
    closed?: string
    expiresAt: Date
    _openid?: string
  }

export const final = (verdict: Verdict): Progress => ({ state: 'final', verdict: JSON.stringify(verdict) })

export const closuresOf = (stored?: Stored): Closure[] => JSON.parse(stored?.closed ?? '[]') as Closure[]

/** A refusal had no effect, so it need not stand for later calls. */
export const isRefusal = (verdict: Verdict): boolean => verdict.status === 'failed' && verdict.outcome === 'not-applied'

/** Reads a refusal that is stored for a whole token or key as one that holds for its own call only. */
export function reopened(stored: Stored): Stored {
  if (stored.state !== 'final') return stored
  const { call, fingerprint } = stored
  const verdict = JSON.parse(stored.verdict) as Verdict
  if (!isRefusal(verdict)) return stored
  const closure: Closure = { calls: call === undefined ? [] : [call], refusal: { call, fingerprint, verdict } }
  return { ...stored, state: 'open', closed: JSON.stringify([...closuresOf(stored), closure]) }
}
