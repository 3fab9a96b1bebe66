import { isObject } from './values'

export interface OnceOptions<E> {
  /**
   * Dedupes callers that send no token, such as payment notifications. They get plain answers, and an exception
   * while there is no final one. A call for which this returns `undefined` or `null` runs without a receipt.
   */
  key?: (event: E) => string | number | null | undefined
  /** Keeps this handler's receipts apart from those of the function's other routes. Default: none. */
  scope?: string
}

const OPTION_TYPES = new Map([
  ['key', 'function'],
  ['scope', 'string'],
])

/** Runs when the function loads, so that a mistake shows on the first call and not on the first retry. */
export function checkArguments(cloud: unknown, handler: unknown, options: unknown): void {
  checkCloud(cloud)
  if (typeof handler !== 'function') throw new TypeError('wx-db-service: the second argument must be the handler.')
  if (!isObject(options)) throw new TypeError('wx-db-service: options must be an object.')
  for (const [name, value] of Object.entries(options)) {
    const type = OPTION_TYPES.get(name)
    if (!type) throw new TypeError(`wx-db-service: unknown option "${name}". The options are key and scope.`)
    if (value !== undefined && typeof value !== type) throw new TypeError(`wx-db-service: ${name} must be a ${type}.`)
  }
}

export function checkCloud(cloud: unknown): void {
  if (!isObject(cloud) || typeof cloud.database !== 'function' || typeof cloud.getWXContext !== 'function')
    throw new TypeError("wx-db-service: the first argument must be require('wx-server-sdk').")
}
