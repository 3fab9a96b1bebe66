import type { Failure } from './errors'
import { isText } from './options'
import type { Envelope } from './platform'
import type { DbError, Policy, Untyped } from './types'

const fieldsOf = (result: unknown) => Object(result) as Envelope

function codeOf(result: unknown): unknown {
  const { code, errCode, errno } = fieldsOf(result)
  return [code, errCode, errno].find((value) => value != null)
}

function dataIf(succeeded: boolean, result: unknown): unknown {
  const { data, message, msg, errMsg, errmsg, error } = fieldsOf(result)
  if (succeeded) return data
  const reason = [message, msg, errMsg, errmsg, error, fieldsOf(error).message].find(isText)
  throw Object.assign(new Error(reason || 'the result declares no success'), { code: codeOf(result), result })
}

/** The payload's type, when the envelope's is known. */
type DataIn<Result> = unknown extends Result
  ? Untyped
  : Result extends { data?: infer Data }
    ? 'data' extends keyof Result
      ? Exclude<Data, undefined>
      : never
    : never

/** Ready-made `unwrap` functions. Each returns `.data`. */
export const envelopes = {
  /** For `{ code, data, message }`, also with `errCode` or `errno`, where `success` is the code of a success. */
  code:
    (success: number | string = 0) =>
    <Result>(result: Result) =>
      dataIf(String(codeOf(result)) === String(success), result) as DataIn<Result>,
  /** For `{ success, data, message }`, also with `ok`. */
  success: <Result>(result: Result) =>
    dataIf(!!(fieldsOf(result).success || fieldsOf(result).ok), result) as DataIn<Result>,
}

/** Whether a result that no `unwrap` judges looks like a failure, and so must not replace a good cache entry. */
export function declaresFailure(result: unknown): boolean {
  const { success, ok, code, errCode, errno } = fieldsOf(result)
  const isFailureCode = (value: unknown) => typeof value === 'number' && value !== 0 && value !== 200
  return success === false || ok === false || [code, errCode, errno].some(isFailureCode)
}

export interface Unwrapped {
  result?: unknown
  failure?: Failure
}

/** Applies a call's `unwrap`. The function ran, and only the server half could prove that it did nothing. */
export function unwrap({ unwrap: open }: Policy, result: unknown): Unwrapped {
  try {
    return { result: open ? open(result) : result }
  } catch (cause) {
    const { businessCode, code, message = String(cause) } = Object(cause) as Partial<DbError>
    return {
      failure: {
        code: 'BUSINESS',
        outcome: 'unknown',
        detail: String(message),
        businessCode: businessCode == null ? code : businessCode,
        cause,
      },
    }
  }
}
