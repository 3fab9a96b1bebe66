import { isDbError, unknown, withOutcome, type Failure } from './errors'
import type { PlatformError } from './platform'
import type { ErrorCode } from './types'

const MAY_HAVE_RUN = 1

/**
 * The first match wins. A pattern that starts with ^ is for the true code, without its sign and followed by its detail.
 * The others are for words, which count only when no code matches: -501000 is a catch-all, a bridge failure has no
 * code, and the words after -504002 come from inside the function.
 */
const RULES: [code: ErrorCode, pattern: RegExp, mayHaveRun?: typeof MAY_HAVE_RUN][] = [
  ['CONFIG', /^(504002 Function not found: \[|5010(0[59]|1[18])|502005|6010(27|34))/],
  ['FUNCTION_ERROR', /^504002 (Runtime.(UserCodeSyntax|Import)|.{0,7}Cannot find module 'wx-s)/],
  ['FUNCTION_ERROR', /^(504002|404011)/, MAY_HAVE_RUN],
  ['TOO_LARGE', /^60(4001|2001|6002)/, MAY_HAVE_RUN],
  ['TOO_LARGE', /^(50101[34]|403001|606001|401002.*size)/],
  ['UNAVAILABLE', /^501004/],
  ['QUOTA', /^(5010(03|1[5-7])|606003)/],
  ['PERMISSION', /^(401001|5010(19|23)|502003|503002|6010(0[4-79]|1[0-35-8]|2[23])|606006)/],
  ['INVALID', /^(40100[23]|402001|5010(0[6-8]|1[02]|2[01])|502002|601002)/],
  ['TIMEOUT', /^(4040(05|1[02])|501002|502011|504003|601008|102002)/, MAY_HAVE_RUN],
  ['UNAVAILABLE', /^(40[45]0|50[14]001|60100[13])/, MAY_HAVE_RUN],
  ['NETWORK', /suspend state|NAME_NOT_RES|CONNECTION_(TIMED|REF)/],
  ['TOO_LARGE', /response.size/i, MAY_HAVE_RUN],
  ['TOO_LARGE', /exceed.max.*size/i],
  ['CONFIG', /Function(Name|_NOT_F)|env\w* not|INVALID_ENV|init first|domain list/i],
  ['PERMISSION', /permission.denied|access_token|appid miss|invalid scope/i],
  ['INVALID', /circular|invalid url|no such file|file not/],
  ['TIMEOUT', /time(d? ?out|_limit)|超时/i, MAY_HAVE_RUN],
  ['UNAVAILABLE', /system error/, MAY_HAVE_RUN],
  // A bridge failure's text differs by phone, so any that is left counts as the link's.
  ['NETWORK', /^1 .*:fail(?! abort|.*(not exist|not find))/, MAY_HAVE_RUN],
]

/** Reads any error of `callFunction`, the client database, uploads, `callContainer` or `wx.request`. */
export function classify(cause: unknown): Failure {
  if (isDbError(cause)) return cause
  const { errCode: declared, errno, errMsg, message } = Object(cause) as PlatformError
  // The trace repeats the error, and has "system error" in nearly every step.
  const [detail = '', trace] = String(errMsg || message || cause).split(/\(trace:([^]*)/)
  // Under -1 the true code is the first in the text. -404007 and -404011 name the one that they wrap, and the cloud's own codes wrap none.
  const wrapper =
    !declared || declared === -1
      ? /errCode: (-?\d\d+).*?errMsg: ([^]*)/
      : /(?:e error |p.err)code (-\d+).*?(?:message|msg) ([^]*)/
  const [, trueCode = declared, words = detail] = (!((declared as number) < -500000) && wrapper.exec(detail)) || []
  const errCode = +(trueCode as string) || (errno as number | undefined)
  const subject = `${Math.abs((trueCode as number) || 1)} ${words}`
  const isPlatform = errCode || errMsg || /:fail|init first/.test(detail)
  const [code = 'UNKNOWN', pattern, mayHaveRun] = (isPlatform && RULES.find((rule) => rule[1].test(subject))) || []
  // The SDK resends by itself, and its last error says nothing of the earlier sends. Oversized data never leaves.
  const neverRan = pattern && !mayHaveRun && (code === 'TOO_LARGE' || !/retry|poll/.test(trace!))
  return unknown(code, detail, { outcome: neverRan ? 'not-applied' : 'unknown', errCode, cause })
}

/** For what was thrown before anything was sent. */
export const unsent = (cause: unknown): Failure => withOutcome(classify(cause), 'not-applied')
