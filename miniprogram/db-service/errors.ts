import type { Call } from './call'
import { MESSAGES, messageFor } from './messages'
import type { DbError, ErrorCode, Outcome } from './types'
import { merge } from './util'

/** What went wrong, before it is worded for one caller. A `DbError` is one too. */
export type Failure = Pick<
  DbError,
  'code' | 'outcome' | 'detail' | 'errCode' | 'cause' | 'businessCode' | 'result' | 'retryAfter'
>

export const notApplied = (code: ErrorCode, detail?: string): Failure => ({ code, outcome: 'not-applied', detail })
export const withOutcome = (failure: Failure, outcome: Outcome): Failure => merge(failure, { outcome })
export const unknown = (code: ErrorCode, detail?: string, rest?: Partial<Failure>): Failure =>
  merge({ code, outcome: 'unknown' as const, detail }, rest)

export const isAny = (failure: Failure, ...codes: ErrorCode[]): boolean => codes.includes(failure.code)

/** A name rather than a class, since lowering to ES5 breaks `instanceof` for errors. */
export const isDbError = (value: unknown): value is DbError =>
  !!value && (value as DbError).name === 'DbError' && (value as DbError).code in MESSAGES

/** A function's own words reach the user only if they look meant for one: short, and in Chinese. */
const FOR_USERS = /^(?=.*[一-龥]).{1,60}$/

export function createError(failure: Failure, call: Partial<Call> = {}, attempts = 0): DbError {
  const { code, outcome, detail } = failure
  const size = call.kilobytes && `Its data is ${call.kilobytes} KB`
  const isUnconfirmed = outcome === 'unknown' && call.isWrite && !isAny(failure, 'BUSY', 'INTERRUPTED')
  const message = [call.name, code, detail, size, MESSAGES[code][1]].filter((part) => part).join(': ')
  return Object.assign(Error(message), failure, {
    name: 'DbError' as const,
    retryable: isAny(failure, 'TIMEOUT', 'NETWORK', 'UNAVAILABLE'),
    attempts,
    userMessage:
      code === 'BUSINESS' && FOR_USERS.test(detail!)
        ? detail!
        : messageFor(isUnconfirmed ? 'unconfirmed' : code, call.messages),
  })
}

export function refuse(detail: string, code: ErrorCode = 'INVALID'): never {
  throw createError(notApplied(code, detail))
}
