import { quietly } from './util'

/** The key of an object that stands in for a date (its text), a buffer (its bytes) or a kept value (its place). */
const TAG = '$dbs'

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
    return content ? { [TAG]: content } : plain
  })

export function unpack(text: string, kept: unknown[] = []): unknown {
  function revive(_key: string, value: unknown): unknown {
    const content = value && (value as Record<string, string | number | number[]>)[TAG]
    if (!content) return value
    return Array.isArray(content) ? new Uint8Array(content).buffer : kept[+content - 1] || new Date(content as string)
  }
  return JSON.parse(text, text.includes(TAG) ? revive : undefined)
}

/** A task's result that JSON cannot hold is shared as it is. */
export const copyOf = (value: unknown): unknown => quietly(() => unpack(pack(value))) || value
