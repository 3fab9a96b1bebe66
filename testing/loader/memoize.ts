/** Remembers what `make` gives for each key, `undefined` included. */
export function memoize<Value>(make: (key: string) => Value): (key: string) => Value {
  const made = new Map<string, Value>()
  return (key) => (made.has(key) ? made : made.set(key, make(key))).get(key)!
}
