import { types } from 'node:util'

/** By tag and not by prototype, since values cross between Jest's realm and Node's. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]'

/** A deep copy made of this realm's objects, without undefined fields. `swap` may return a replacement for any value. */
export function copy<T>(value: T, swap?: (value: unknown) => unknown): T {
  const swapped = swap?.(value)
  if (swapped !== undefined) return swapped as T
  if (typeof value !== 'object') return value
  if (Array.isArray(value)) return Array.from(value, (item: unknown) => copy(item ?? null, swap)) as T
  if (types.isDate(value)) return new Date(value.getTime()) as T
  if (!isRecord(value) || '_bsontype' in value) return value
  const fields = Object.entries(value).filter(([, field]) => field !== undefined)
  return Object.fromEntries(fields.map(([key, field]) => [key, copy(field, swap)])) as T
}
