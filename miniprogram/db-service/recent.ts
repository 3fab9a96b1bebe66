/** Far more functions and routes than an app has, yet a bound when names are made from data. */
const MAX_NAMES = 200

/** Gets or makes a value in a map that forgets its least recently used ones. */
export function remember<Value>(map: Map<string, Value>, key: string, create: () => Value): Value {
  const value = map.get(key) || create()
  map.delete(key)
  map.set(key, value)
  if (map.size > MAX_NAMES) map.delete(map.keys().next().value as string)
  return value
}
