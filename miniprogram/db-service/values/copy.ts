import { isPlain, kindOf, type Data } from './guards'

/** Plain assignment would take the key `__proto__`, which JSON can hold, for the prototype. */
export function setField(target: Data, key: string, value: unknown): void {
  if (key !== '__proto__') target[key] = value
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true })
}

/** A deep copy of the same shape. What cannot be rebuilt, such as an instance of a class, is shared. */
export function copyOf<T>(value: T, copies = new Map<unknown, unknown>()): T {
  if (!value || typeof value !== 'object') return value
  if (copies.has(value)) return copies.get(value) as T
  const isList = Array.isArray(value)
  if (isList || isPlain(value)) {
    const copy = (isList ? [] : {}) as Data
    copies.set(value, copy)
    for (const key of Object.keys(value)) setField(copy, key, copyOf((value as Data)[key], copies))
    return copy as T
  }
  const kind = kindOf(value)
  if (kind === 'Date') return new Date(Number(value)) as T
  if (kind === 'ArrayBuffer') return (value as unknown as ArrayBuffer).slice(0) as T
  if (kind === 'Map') return new Map(value as unknown as Map<unknown, unknown>) as T
  return kind === 'Set' ? (new Set(value as unknown as Set<unknown>) as T) : value
}

/** A copy through JSON, as `setData` and storage would make it. */
export const jsonCopy = <T>(value: T): T => JSON.parse(JSON.stringify(value) ?? 'null') as T
