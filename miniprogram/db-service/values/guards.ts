/* eslint-disable @typescript-eslint/no-explicit-any -- an app that declares nothing must lose nothing */
export type Untyped = any
/* eslint-enable */

export type Data = Record<string, unknown>

export const isObject = (value: unknown): value is Data => !!value && typeof value === 'object' && !Array.isArray(value)
export const isText = (value: unknown): value is string => typeof value === 'string' && !!value.trim()
export const isNumber = (value: unknown): value is number => typeof value === 'number'
export const isFunction = (value: unknown): value is (...args: never[]) => unknown => typeof value === 'function'

/** Such as `Date` or `Map`. Unlike `instanceof`, it holds for values that the platform made in another realm. */
export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1)

/** Whether an object is no instance of a class. */
export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value)
  return !prototype || !Object.getPrototypeOf(prototype)
}

/** Names a wrong value in an error message, briefly and without its contents. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 30))
  return Object(value) === value ? `a value of type ${kindOf(value)}` : String(value)
}
