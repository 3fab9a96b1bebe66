import { quietly } from './host'
import { FIELD } from './wire'

export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1)

export const bytesOf = (buffer: unknown): number[] => Array.from(new Uint8Array(buffer as ArrayBuffer))

/** JSON that keeps the dates of a database read and the ArrayBuffers of a function's result. */
export const pack = (value: unknown): string =>
  JSON.stringify(value, function (this: Record<string, unknown>, key, plain: unknown) {
    const original = this[key]
    if (typeof original !== 'object') return plain
    const kind = kindOf(original)
    return kind === 'Date' ? [FIELD, kind, plain] : kind === 'ArrayBuffer' ? [FIELD, kind, bytesOf(original)] : plain
  })

function revive(_key: string, value: unknown): unknown {
  if (!Array.isArray(value) || value[0] !== FIELD) return value
  if (value[1] === 'Date') return new Date(value[2] as string)
  return value[1] === 'ArrayBuffer' ? new Uint8Array(value[2] as number[]).buffer : value
}

export const unpack = (text: string): unknown => JSON.parse(text, text.includes(FIELD) ? revive : undefined)

/** A task's result that JSON cannot hold is shared as it is. */
export const copyOf = (value: unknown): unknown => quietly(() => unpack(pack(value))) || value
