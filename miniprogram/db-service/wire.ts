/** What the client and the server half say to each other. Both import this file. */

/** The reserved top-level field: a `Ticket` in a call's data, and the server half's mark in a reply. */
export const FIELD = '__dbs'
export const WIRE_VERSION = 1
export const MAX_TOKEN_LENGTH = 256

export interface Ticket {
  v: typeof WIRE_VERSION
  /** Stands for one intent. Any text of 1 to `MAX_TOKEN_LENGTH` characters. */
  token: string
  /** Stands for one call, and is the same in all of its sends. At most `MAX_TOKEN_LENGTH` characters. */
  call: string
  /** The token may have been sent before, so reading the receipt first is likely to save work. Only a hint. */
  resend: boolean
}

/** A final answer: no send under this token will ever have another. */
export type Verdict =
  | { status: 'done'; result?: unknown }
  | {
      status: 'failed'
      code: 'BUSINESS' | 'FUNCTION_ERROR' | 'INTERRUPTED' | 'TOO_LARGE' | 'INVALID'
      outcome: 'not-applied' | 'applied' | 'unknown'
      /** For `BUSINESS`, the text that the user is shown. Otherwise for the developer. */
      message: string
      businessCode?: string | number
    }

/** Present when a verdict comes from a receipt that another send stored. */
export interface Replay {
  /** The `call` of the ticket that stored it. */
  call: string
  /** Whether that send carried the same data as this one. */
  sameData: boolean
}

export type Reply = { [FIELD]: typeof WIRE_VERSION } & (
  | (Verdict & { replay?: Replay })
  /** A twin or a lock is in the way. Asking again is free of the client's retry limits. */
  | { status: 'pending' }
  /** The database failed, and the outcome is unknown. Asking again counts as a retry. */
  | { status: 'unavailable'; message: string }
)

/** JSON with every object's keys in order, so that equal values give equal text. `value` must have come from JSON. */
export function canonical(value: unknown): string {
  if (!value || typeof value !== 'object') return JSON.stringify(value)
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`
  let text = '{'
  for (const key of Object.keys(value).sort())
    text += `${JSON.stringify(key)}:${canonical((value as Record<string, unknown>)[key])},`
  return text + '}'
}
