/** JSON that keeps dates and ArrayBuffers. It is part of the stored formats. */
import { quietly } from './callbacks'
import { isPlain, kindOf, type Data } from './guards'

/** The key of an object that stands in for a date (its text) or a buffer (its bytes). */
export const TAG = '$dbs'
/** Phones have failed on keys of half their documented 1 MB. */
export const MAX_STORED_BYTES = 256 * 1024

function replace(this: Data, key: string, json: unknown): unknown {
  const value = this[key]
  if (typeof value === 'string' || typeof value === 'boolean' || value === null || Number.isFinite(value)) return value
  // A field that is left out reads as `undefined` again, but a list would get `null`.
  if (value === undefined && !Array.isArray(this)) return value
  const kind = kindOf(value)
  if (kind === 'Array') return value
  if (kind === 'Object' && json === value && isPlain(value as Data) && !(TAG in (value as Data))) return value
  if (kind === 'Date' && json) return { [TAG]: json }
  if (kind === 'ArrayBuffer' && (value as ArrayBuffer).byteLength < MAX_STORED_BYTES)
    return { [TAG]: [...new Uint8Array(value as ArrayBuffer)] }
  throw new TypeError(`${kind} cannot be stored`)
}

function revive(_key: string, value: unknown): unknown {
  const content = (value as Record<string, string | number[]> | null)?.[TAG]
  if (!content) return value
  return Array.isArray(content) ? new Uint8Array(content).buffer : new Date(content)
}

/** Gives nothing for a value that `unpack` could not restore. */
export const pack = (value: unknown): string | undefined => quietly(() => JSON.stringify(value, replace))

/** Gives nothing for a corrupt text. */
export const unpack = (text: string): unknown =>
  quietly(() => JSON.parse(text, text.includes(TAG) ? revive : undefined) as unknown)
