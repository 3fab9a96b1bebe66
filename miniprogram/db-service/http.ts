import { createError } from './errors'
import type { ErrorCode, HttpResponse } from './types'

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

/** `Retry-After` is a number of seconds or a date. A date is set against the server's own, if it gave that. */
function retryAfterOf(headers: Record<string, unknown>): number | undefined {
  const get = (name: string) => String(headers[Object.keys(headers).find((key) => key.toLowerCase() === name)!])
  const value = get('retry-after')
  const wait = isNaN(Number(value)) ? Date.parse(value) - (Date.parse(get('date')) || Date.now()) : Number(value) * 1000
  return wait >= 0 ? wait : undefined
}

/** Returns a 2xx reply of `callContainer`, `wx.request` or an upload, and throws for any other. */
export function checkStatus<Response extends HttpResponse>(response: Response): Response {
  const { statusCode, header } = Object(response) as HttpResponse
  if (statusCode >= 200 && statusCode < 300) return response
  const code =
    BY_STATUS[statusCode] || (statusCode >= 500 ? 'FUNCTION_ERROR' : statusCode >= 400 ? 'BUSINESS' : 'UNKNOWN')
  throw createError({
    code,
    // No status proves that a service did nothing.
    outcome: 'unknown',
    detail: `HTTP ${statusCode}`,
    errCode: statusCode,
    businessCode: code === 'BUSINESS' ? statusCode : undefined,
    retryAfter: retryAfterOf(header || {}),
    cause: response,
  })
}
