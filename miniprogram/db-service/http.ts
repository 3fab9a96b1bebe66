import { createError, unknown } from './errors'
import type { ErrorCode, HttpResponse } from './types'

const BY_STATUS: [ErrorCode, RegExp][] = [
  ['TIMEOUT', /408|504/],
  ['UNAVAILABLE', /429|50[23]/],
  ['PERMISSION', /40[13]/],
  ['TOO_LARGE', /413/],
  ['BUSINESS', /^4/],
  ['FUNCTION_ERROR', /./],
]

/** Returns a 2xx reply of `callContainer`, `wx.request` or an upload, and throws for any other. */
export function checkStatus<Response extends HttpResponse>(response: Response): Response {
  const { statusCode, header } = response
  const status = `${statusCode}`
  if (status[0] === '2') return response
  // Retry-After is a number of seconds or a date.
  const [, after] = Object.entries(header || {}).find(([name]) => /^retry-after$/i.test(name)) || []
  const retryAfter = (after as number) * 1000 || Date.parse(after as string) - Date.now() || undefined
  const [code] = BY_STATUS.find((rule) => rule[1].test(status))!
  // No status proves that a service did nothing.
  throw createError(unknown(code, `HTTP ${status}`, { errCode: statusCode, retryAfter, cause: response }))
}
