import { ADVICE, MESSAGES } from './messages'
import type { DbError, ErrorCode, Messages, Outcome } from './types'

/** What went wrong, before it is worded for one caller. A `DbError` is one too. */
export type Failure = Pick<
  DbError,
  'code' | 'outcome' | 'detail' | 'errCode' | 'cause' | 'businessCode' | 'result' | 'retryAfter'
>

export const notApplied = (code: ErrorCode, detail?: string): Failure => ({ code, outcome: 'not-applied', detail })

export const withOutcome = (failure: Failure, outcome: Outcome): Failure => Object.assign({}, failure, { outcome })

/** A name rather than a class, since lowering to ES5 breaks `instanceof` for errors. */
export const isDbError = (value: unknown): value is DbError => !!value && (value as Error).name === 'DbError'

/** A function's own words reach the user only if they look meant for one: short, and in Chinese. */
const isForUsers = (text: string) => text.length <= 60 && /[一-龥]/.test(text)

/** Words a failure for one caller. */
export function createError(
  failure: Failure,
  subject = '',
  attempts = 0,
  isWrite = false,
  messages: Messages = MESSAGES,
): DbError {
  const { code, outcome, detail = '' } = failure
  const unconfirmed = isWrite && outcome === 'unknown' && code !== 'BUSY' && code !== 'INTERRUPTED'
  const parts = [
    subject ? `${subject}: ${code}` : code,
    detail,
    ADVICE[code],
    unconfirmed && 'It may have taken effect',
  ]
  return Object.assign(new Error(parts.filter(Boolean).join('. ')), failure, {
    name: 'DbError' as const,
    retryable: /TIMEOUT|NETWORK|UNAVAILABLE/.test(code),
    attempts,
    userMessage: code === 'BUSINESS' && isForUsers(detail) ? detail : messages[unconfirmed ? 'unconfirmed' : code],
  })
}

export function refuse(detail: string, code: ErrorCode = 'INVALID'): never {
  throw createError(notApplied(code, detail))
}
