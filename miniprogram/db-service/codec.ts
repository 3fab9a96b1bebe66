import { quietly } from './util'
import { FIELD } from './wire'

/** Stands in for a value that JSON cannot hold: a date's text, a buffer's bytes, or a place in a list of kept values. */
type Tag = [typeof FIELD, string | number[] | number]

/** JSON that keeps dates and ArrayBuffers. `keep` can set an object aside, and then returns its place, from 1. */
export const pack = (value: unknown, keep?: (value: object) => unknown): string =>
  JSON.stringify(value, function (this: Record<string, unknown>, key, plain: unknown) {
    const original = this[key]
    if (!original || typeof original !== 'object') return plain
    const kind = {}.toString.call(original)
    const content = /Date/.test(kind)
      ? plain
      : /Buffer/.test(kind)
        ? [...new Uint8Array(original as ArrayBuffer)]
        : keep && keep(original)
    return content ? [FIELD, content] : plain
  })

export function unpack(text: string, kept: unknown[] = []): unknown {
  function revive(_key: string, value: unknown): unknown {
    if (!value || (value as Tag)[0] !== FIELD) return value
    const content = (value as Tag)[1]
    return Array.isArray(content) ? new Uint8Array(content).buffer : kept[+content - 1] || new Date(content)
  }
  return JSON.parse(text, text.includes(FIELD) ? revive : undefined)
}

/** A task's result that JSON cannot hold is shared as it is. */
export const copyOf = (value: unknown): unknown => quietly(() => unpack(pack(value))) || value
