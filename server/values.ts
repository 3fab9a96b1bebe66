/** Small helpers for values that come from a caller or a handler, and so may be anything. */
import { createHash } from 'crypto'

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex')

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms))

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

/** A promise that is resolved from outside. */
export class Deferred<T> {
  /** What it has been resolved with, if it has. */
  value?: T
  #resolve!: (value: T) => void
  readonly promise = new Promise<T>((resolve) => (this.#resolve = resolve))

  resolve(value: T): void {
    this.#resolve((this.value ??= value))
  }
}

/** Waits for `work`, or for `ms` if that is sooner. */
export async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))])
  clearTimeout(timer)
}
