import { createError } from './db-error'
import { unknown, type ErrorCode } from './failure'

export interface HttpResponse {
  statusCode: number
  header?: Record<string, unknown>
}

const BY_STATUS: Record<number, ErrorCode> = {
  401: 'PERMISSION',
  403: 'PERMISSION',
  408: 'TIMEOUT',
  413: 'TOO_LARGE',
  429: 'UNAVAILABLE',
  502: 'UNAVAILABLE',
  503: 'UNAVAILABLE',
  504: 'TIMEOUT',
}

/** `Retry-After` is a number of seconds or a date. */
function retryAfterOf(header: Record<string, unknown>, now: number): number | undefined {
  const name = Object.keys(header).find((key) => key.toLowerCase() === 'retry-after')
  const value = name && String(header[name])
  return Number(value) * 1000 || Date.parse(value ?? '') - now || undefined
}

export function checkHttpStatus<Response extends HttpResponse>(response: Response, now: number): Response {
  const status = Number(response.statusCode)
  if (status >= 200 && status < 300) return response
  const code = BY_STATUS[status] ?? (status >= 400 && status < 500 ? 'BUSINESS' : 'FUNCTION_ERROR')
  const retryAfter = retryAfterOf(response.header ?? {}, now)
  // No status proves that a service did nothing.
  throw createError(unknown(code, `HTTP ${status}`, { errCode: status, retryAfter, cause: response }))
}
