/** Far more functions and routes than an app has, yet a bound when names are made from data. */
export const MAX_NAMES = 200

export const firstOf = <T>(values: Iterable<T>): T | undefined =>
  values[Symbol.iterator]().next().value as T | undefined

/** Gets a map's value, making it first if need be. Beyond `limit` keys, the oldest is forgotten. */
export function remember<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value, limit = Infinity): Value {
  let value = map.get(key)
  if (value === undefined) {
    map.set(key, (value = create()))
    if (map.size > limit) map.delete(firstOf(map.keys()) as Key)
  }
  return value
}

export const clamp = (value: number, low: number, high: number): number =>
  value < low ? low : value > high ? high : value
