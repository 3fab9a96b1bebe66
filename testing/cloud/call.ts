/** A test's own call to the local cloud, which is checked and answered as `wx.cloud.callFunction` would be. */
import { createEncoder, parseResult, wrongType } from '../phone/data'
import { coded, createTrace } from '../phone/errors'
import { isRecord } from './copy'
import type { Outcome } from './functions/outcome'
import type { FunctionCall, FunctionReply } from './types'

/** The call's data as JSON. */
export function encodeCall(call: FunctionCall): string {
  if (!isRecord(call)) throw wrongType('parameter', 'object', call)
  const { name, data = {} } = call
  if (typeof name !== 'string') throw wrongType('parameter.name', 'string', name)
  if (!isRecord(data)) throw wrongType('parameter.data', 'object', data)
  return createEncoder(new Map())(data)
}

export function decodeOutcome<Result>(outcome: Outcome): FunctionReply<Result> {
  const { requestID } = outcome
  if ('json' in outcome)
    return { result: parseResult(outcome.json) as Result, requestID, errMsg: 'cloud.callFunction:ok' }
  const { errCode, text } = outcome.failure
  throw createTrace(Date.now, requestID).abort(`Error: ${coded(errCode, text)}`)
}
