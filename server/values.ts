/** Hashes, copies and describes values that come from a caller or a handler, and so may be anything. */
import { createHash } from 'crypto'

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex')

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** A deep copy of plain data. Class instances, such as database commands, are kept as they are. */
export function snapshot<T>(value: T): T {
  if (Array.isArray(value)) return value.map(snapshot) as T
  if (value instanceof Date) return new Date(value) as T
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snapshot(item)])) as T
}

/** Keeps an error's text from filling a receipt or a reply. */
const MAX_MESSAGE_LENGTH = 1000

export function messageOf(error: unknown): string {
  const message = isObject(error) ? (error.message ?? error.errMsg) : String(error)
  return typeof message === 'string' ? message.slice(0, MAX_MESSAGE_LENGTH) : 'no message'
}
