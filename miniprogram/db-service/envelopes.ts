import { unknown, type Failure } from './errors'
import type { Envelope } from './platform'
import type { DbError, Policy, Untyped } from './types'
import { isNumber, isText } from './util'

const codesOf = ({ code, errCode, errno }: Envelope) => [code, errCode, errno].filter((value) => value != null)

/** The payload's type, when the envelope's is known. */
type DataIn<Result> = unknown extends Result
  ? Untyped
  : Result extends unknown
    ? Exclude<Result['data' & keyof Result], undefined>
    : never

const dataIf =
  (succeeded: (envelope: Envelope) => unknown) =>
  <Result>(result: Result): DataIn<Result> => {
    const envelope = Object(result) as Envelope
    if (succeeded(envelope)) return envelope.data as DataIn<Result>
    const reason = [envelope.message, envelope.msg, envelope.errMsg, envelope.error].find(isText)
    throw Object.assign(Error(reason), { code: codesOf(envelope)[0], result })
  }

/** Ready-made `unwrap` functions. Each returns `.data`. */
export const envelopes = {
  /** For `{ code, data, message }`, also with `errCode` or `errno`. `success` is the code of a success. */
  code: (success: number | string = 0) => dataIf((envelope) => String(codesOf(envelope)[0]) === String(success)),
  /** For `{ success, data, message }`, also with `ok`. */
  success: dataIf(({ success, ok }) => success || ok),
}

/** Whether a result looks like a failure, when no `unwrap` judges it. */
export function declaresFailure(call: Policy, result: unknown): boolean {
  const envelope = Object(result) as Envelope
  const hasFailureCode = codesOf(envelope).some((code) => isNumber(code) && code && code !== 200)
  return !call.unwrap && (envelope.success === false || envelope.ok === false || hasFailureCode)
}

/** Applies a call's `unwrap`. On a refusal the function ran, and only the server half could prove that it did nothing. */
export function unwrap({ unwrap: open }: Policy, result: unknown): [result: unknown, refusal?: Failure] {
  try {
    return [open ? open(result) : result]
  } catch (cause) {
    const { code, businessCode = code, message } = Object(cause) as Partial<DbError>
    return [result, unknown('BUSINESS', message, { businessCode, cause })]
  }
}
