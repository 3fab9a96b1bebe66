import { MAX_RESULT_BYTES } from '../../phone/data'
import { RATE_LIMITED } from '../rate-limit'

interface Failure {
  /** As a phone sees it. */
  errCode: number
  /** As a calling function sees it. */
  wireCode: string
  text: string
}

export type Ending = { json: string } | { failure: Failure }
export type Outcome = Ending & { requestID: string }

const failure = (errCode: number, wireCode: string, text: string): Ending => ({
  failure: { errCode, wireCode, text },
})

export const notFound = failure(-501000, 'FUNCTION_NOT_FOUND', 'FunctionName parameter could not be found.')
export const tooLarge = failure(-501000, 'EXCEED_MAX_RESPONSE_SIZE', `response size exceeded ${MAX_RESULT_BYTES} bytes`)
export const closed = failure(-501001, 'SYS_ERR', 'The local cloud is closed.')
export const rateLimited = failure(RATE_LIMITED.errCode, RATE_LIMITED.code, RATE_LIMITED.message)
export const threw = (text: string) => failure(-504002, 'FUNCTIONS_EXECUTE_FAIL', text)

/** `configured` is the `timeout` in the function's config.json, which its owner may believe to be in force. */
export function timedOut(ms: number, configured = 0): Ending {
  const text = `Invoking task timed out after ${ms / 1000} seconds`
  const hint =
    '. Deploying does not apply the timeout in config.json: raise the limit in the cloud console, and here with options.timeLimit.'
  return failure(-504003, 'FUNCTIONS_TIME_LIMIT_EXCEEDED', configured * 1000 > ms ? text + hint : text)
}
