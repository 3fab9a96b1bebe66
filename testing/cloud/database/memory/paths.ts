import { isRecord } from '../../copy'
import type { Doc } from '../store'

/** A field named `constructor` is data like any other, and never the prototype's. */
export const own = (holder: object, key: string): unknown =>
  Object.hasOwn(holder, key) ? (holder as Doc)[key] : undefined

/** A copy with the value at the path replaced, in every element of the arrays on the way. */
export function withValue<T>(target: T, [key, ...rest]: string[], change: (value: unknown) => unknown): T {
  if (Array.isArray(target)) return target.map((item: unknown) => withValue(item, [key!, ...rest], change)) as T
  const holder: Doc = isRecord(target) ? target : {}
  const value = own(holder, key!)
  return { ...holder, [key!]: rest.length ? withValue(value, rest, change) : change(value) } as T
}
