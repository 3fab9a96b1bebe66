export const ignore = (): void => {}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  !!value && typeof value === 'object' && !Array.isArray(value)
export const isText = (value: unknown): value is string => typeof value === 'string' && !!value.trim()
export const isNumber = (value: unknown): value is number => typeof value === 'number'
export const isFunction = (value: unknown): value is (...args: never[]) => unknown => typeof value === 'function'

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value))

/** Object spread, which ES2017 lacks. */
export const merge = <A, B>(a: A, b?: B) => Object.assign({}, a, b) as A & B

/** For platform calls that may be missing (plugins, old versions) or fail, and that no request depends on. */
export function quietly<T>(run: () => T, onError: (error: unknown) => void = ignore): T | undefined {
  try {
    return run()
  } catch (error) {
    onError(error)
  }
}

/** For the app's callbacks: a fault in one is logged, and harms no request. */
export const safely = <Argument, T>(callback: ((argument: Argument) => T) | undefined, argument?: Argument) =>
  callback && quietly(() => callback(argument!), console.error)

/** Far more functions and routes than an app has, yet a bound when names are made from data. */
const MAX_NAMES = 200

/** Gets or makes a value in a map that forgets its oldest. */
export function remember<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  if (!map.has(key) && map.set(key, create()).size > MAX_NAMES) map.delete([...map.keys()][0]!)
  return map.get(key)!
}
