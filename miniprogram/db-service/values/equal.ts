import type { Data } from './guards'

/** For JSON. It runs over every row of a list at each tap, on phones with no JIT, so it makes no call that it can avoid. */
export function isEqual(one: unknown, other: unknown): boolean {
  if (one === other) return true
  if (!one || !other || typeof one !== 'object' || typeof other !== 'object') return false
  if (Array.isArray(one)) {
    if (!Array.isArray(other) || one.length !== other.length) return false
    for (let index = 0; index < one.length; index++)
      if (one[index] !== other[index] && !isEqual(one[index], other[index])) return false
    return true
  }
  let count = 0
  for (const key in one) {
    const value = (one as Data)[key]
    if (value !== (other as Data)[key] && !isEqual(value, (other as Data)[key])) return false
    count++
  }
  return !Array.isArray(other) && count === Object.keys(other).length
}
