import type { Fields } from './host'

/** The properties that WeChat's built-in behaviors add. The others only mark a component. */
const BUILT_IN: Record<string, Fields> = { 'wx://form-field': { properties: { name: String, value: null } } }

/** Class instances, such as a database, are shared. */
function copyPlain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyPlain)
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyPlain(field)]))
}

/** A `Page`'s functions become methods that are bound to it, and its other fields are copied for each instance. */
export function pageAsComponent({ data, behaviors, options, observers, ...rest }: Fields): Fields {
  const methods = Object.fromEntries(Object.entries(rest).filter(([, value]) => typeof value === 'function'))
  function created(this: Fields): void {
    for (const [name, value] of Object.entries(rest))
      this[name] = typeof value === 'function' ? (this[name] as () => void).bind(this) : copyPlain(value)
  }
  return { data, behaviors, options, observers, methods, lifetimes: { created } }
}

/** Returns a function that puts a real behavior in the place of each `wx://` name in a definition. */
export function builtInBehaviors(define: (definition: Fields) => unknown): (definition: Fields) => Fields {
  const made = new Map<string, unknown>()
  const named = (name: string) => made.get(name) ?? made.set(name, define(BUILT_IN[name] ?? {})).get(name)
  return (definition) => ({
    ...definition,
    behaviors: ((definition.behaviors ?? []) as unknown[]).map((one) => (typeof one === 'string' ? named(one) : one)),
  })
}
