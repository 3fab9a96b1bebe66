/** The phone's end of a call: what `wx.cloud.callFunction` does to its argument, and how it reports an outcome. */
import { types } from 'node:util'
import { isRecord } from './copy'
import type { Failure, Outcome } from './functions/outcome'
import type { FunctionCall, FunctionReply } from './types'

const MAX_REQUEST_CHARACTERS = 5 * 1024 * 1024

const platformError = (errCode: number, errMsg: string, message = errMsg) =>
  Object.assign(new Error(message), { errCode, errMsg })

const refusal = (errCode: number, label: string, errMsg: string) =>
  platformError(errCode, errMsg, `errCode: ${errCode} ${label} | errMsg: ${errMsg}`)

const wrongType = (parameter: string, expected: string, value: unknown) =>
  refusal(-401003, 'api parameter type error', `${parameter} should be ${expected} instead of ${typeof value};`)

/** The call's data as JSON. */
export function encodeCall(call: FunctionCall): string {
  if (!isRecord(call)) throw wrongType('parameter', 'object', call)
  const { name, data = {} } = call
  if (typeof name !== 'string') throw wrongType('parameter.name', 'string', name)
  if (!isRecord(data)) throw wrongType('parameter.data', 'object', data)
  let json: string
  try {
    json = JSON.stringify(data, (_, value: unknown) =>
      types.isArrayBuffer(value) ? Buffer.from(value).toJSON() : value,
    )
  } catch (error) {
    throw platformError(-1, `cloud.callFunction:fail ${(error as Error).message}`)
  }
  if (json.length > MAX_REQUEST_CHARACTERS) {
    throw refusal(-401002, 'api parameter error', 'callFunction data size must be less than 5120 KB')
  }
  return json
}

const reviveBuffer = (_: string, value: unknown) =>
  isRecord(value) && value.type === 'Buffer' && Array.isArray(value.data) ? Uint8Array.from(value.data).buffer : value

export function decodeOutcome<Result>(outcome: Outcome): FunctionReply<Result> {
  if ('failure' in outcome) throw serverError(outcome.failure, outcome.requestID)
  const { json, requestID } = outcome
  const result = JSON.parse(json, json.includes('"Buffer"') ? reviveBuffer : undefined) as Result
  return { result, requestID, errMsg: 'cloud.callFunction:ok' }
}

/** The platform's usual envelope: `errCode` is -1, and the true code is in the text. */
function serverError({ errCode, label, text }: Failure, callId: string): Error {
  const cause = `Error: errCode: ${errCode} ${label} | errMsg: ${text}`
  const now = new Date()
  const time = `${now.getHours()}:${now.getMinutes()}:${now.getSeconds()}`
  const trace = `${time} start->${time} system error (${cause}), abort`
  return platformError(-1, `cloud.callFunction:fail ${cause} (callId: ${callId}) (trace: ${trace})`)
}
