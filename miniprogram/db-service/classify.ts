import { isDbError, withOutcome, type Failure } from './errors'
import type { PlatformError } from './platform'
import type { ErrorCode } from './types'

type Rule = [code: ErrorCode, mayHaveRun: boolean, byNumber: RegExp | null, byWords?: RegExp]

/**
 * `byNumber` is matched at the start of "number detail". Words count only when no number matches: -501000 is a
 * catch-all, bridge failures have no number, and the words after -504002 come from inside the function.
 */
const RULES: Rule[] = [
  ['CONFIG', false, /^-504002 Function not found: \[/],
  ['FUNCTION_ERROR', false, /^-504002 (Runtime.(UserCodeSyntax|ImportModule)|(Error: )?Cannot find module 'wx-server)/],
  ['FUNCTION_ERROR', true, /^-(504002|404011)/],
  ['NETWORK', false, null, /suspend state|ERR_(NAME_NOT_RES|CONNECTION_(TIMED|REF))/],
  ['TOO_LARGE', true, /^-60(4001|2001|6002)/, /response.size/i],
  ['TOO_LARGE', false, /^-(50101[34]|606001|401002 .*size)/, /exceed.max.(size|payload)/i],
  ['UNAVAILABLE', false, /^-501004/, /EXCEED_(CONCURRENT|RATE)/],
  ['QUOTA', false, /^-(5010(03|1[5-7])|606003)/, /EXCEED_REQUEST|InsufficientBalance/],
  [
    'CONFIG',
    false,
    /^-(5010(0[59]|1[18])|50200[45]|6010(27|34))/,
    /FunctionName|FUNCTION_NOT_F|env\w* not (found|exist)|INVALID_ENV|init first|domain list/i,
  ],
  [
    'PERMISSION',
    false,
    /^-(401001|50(1019|1023|2003|3002)|60(10(0[4-79]|1[0-35-8]|2[23])|4101|6006))/,
    /permission.denied|access_token|appid missing|invalid scope/i,
  ],
  [
    'INVALID',
    false,
    /^-(40(100[23]|2001)|50(10(0[6-8]|1[02]|2[01])|2002)|601002)/,
    /circular|invalid url|parameter error|no such file|file not (found|exist)/,
  ],
  ['TIMEOUT', true, /^(-(40[45]0(05|10|12)|50(1002|2011|4003)|601008)|102002)/, /time.?(out|limit)|timed.out|超时/i],
  ['UNAVAILABLE', true, /^-(40[45]0|50[14]001|60100[13])/, /system error/i],
  ['CANCELLED', true, null, /:fail abort$/],
]

/** Reads any error of `callFunction`, the client database, uploads, `callContainer` or `wx.request`. */
export function classify(cause: unknown): Failure {
  if (isDbError(cause)) return withOutcome(cause, cause.outcome)
  const { errCode: declared, errno, errMsg, message } = Object(cause) as PlatformError
  const text = String(errMsg || message || cause)
  // The trace repeats the error, and has "system error" in nearly every step.
  const [head = ''] = text.split(/ ?\((?:callId|trace):/)
  const own = Number(declared) || -1
  // -404007 and -404011 wrap another code; under -1 the true one is the first in the text.
  const inner = (own === -1 ? /(?:errCode:|error code) (-?\d\d+)/ : /(?:service error code|resp.errcode) (-?\d+)/).exec(
    head,
  )
  const errCode = inner ? Number(inner[1]) : own
  const detail = inner ? head.slice(inner.index).replace(/.*?(errMsg:|error message) /i, '') : head
  const fromPlatform = !!(declared || errMsg || inner) || /:fail|init first/.test(head)

  const rule =
    RULES.find(([, , byNumber]) => byNumber && byNumber.test(`${errCode} ${detail}`)) ||
    (fromPlatform && RULES.find(([, , , byWords]) => byWords && byWords.test(detail)))
  // A bridge failure's text differs by phone, so any that is left counts as the link's.
  const isBridge = errCode === -1 && /:fail/.test(head) && !/does not exist|cannot find doc/.test(head)
  const [code, mayHaveRun] = rule || [isBridge ? 'NETWORK' : 'UNKNOWN', true]
  // The SDK resends by itself, and its last error says nothing of the earlier sends. Oversized data never leaves.
  const wasResent = code !== 'TOO_LARGE' && /\(trace:[^]*(retry|normal poll)/.test(text)
  return {
    code,
    outcome: mayHaveRun || wasResent ? 'unknown' : 'not-applied',
    errCode: errCode === -1 && !declared ? (errno as number | undefined) : errCode,
    detail: head.slice(0, 500),
    cause,
  }
}

/** Whether a transient failure is the cloud's own. The SDK's -4xxxxx timeouts, like ours, may be the link's. */
export const isCloudFailure = ({ code, errCode = 0 }: Failure): boolean =>
  code === 'UNAVAILABLE' || (code === 'TIMEOUT' && (errCode < -500000 || errCode === 504))
