/** What crosses between a phone and a function, and the limits on it. */
import { failure, localError } from './errors'

const MAX_REQUEST_CHARS = 5 * 1024 * 1024
export const MAX_RESULT_BYTES = 1024 * 1024

export const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1)

export const wrongType = (what: string, wanted: string, value: unknown) =>
  localError(-401003, `${what} should be ${wanted} instead of ${kindOf(value).toLowerCase()};`)

// The SDK knows a marker by this field alone, which a copy through JSON loses.
const CLOUD_ID = Symbol.for('CLOUD_ID')
const CDN = Symbol('CDN')
const isMarker = (value: unknown, type: symbol) => (value as { _internalType?: symbol } | null)?._internalType === type

/** A constructor that may also be called without `new`. */
function marker<Value>(_internalType: symbol, field: string) {
  return function Marker(value: Value): object {
    return Object.assign(Object.create(Marker.prototype as object) as object, { _internalType, [field]: value })
  }
}

export const markers = { CloudID: marker<string>(CLOUD_ID, 'cloudID'), CDN: marker<unknown>(CDN, 'target') }

/** An ArrayBuffer travels as the JSON of a Buffer. */
function bytesAsJson(_key: string, value: unknown): unknown {
  const isBytes = typeof value === 'object' && kindOf(value) === 'ArrayBuffer'
  return isBytes ? { type: 'Buffer', data: [...new Uint8Array(value as ArrayBuffer)] } : value
}

/** Turns a call's data into the JSON that its function gets. `openData` is what each cloudID stands for. */
export function createEncoder(openData: Map<string, unknown>) {
  let uploads = 0

  const replace = (key: string, value: unknown): unknown =>
    isMarker(value, CDN) ? `https://cdn.invalid/upload-${++uploads}` : bytesAsJson(key, value)

  const open = ({ cloudID }: { cloudID: string }) =>
    openData.has(cloudID)
      ? { cloudID, data: openData.get(cloudID) }
      : { cloudID, errCode: -601005, errMsg: 'invalid cloudID' }

  return function encode(data: Record<string, unknown>): string {
    // Only a top-level CloudID is recognised.
    const opened = Object.entries(data).map(([key, value]) => [
      key,
      isMarker(value, CLOUD_ID) ? open(value as { cloudID: string }) : value,
    ])
    let json: string
    try {
      json = JSON.stringify(Object.fromEntries(opened), replace)
    } catch (error) {
      throw failure((error as Error).message)
    }
    if (json.length > MAX_REQUEST_CHARS) throw localError(-401002, 'callFunction data size must be less than 5120 KB')
    return json
  }
}

/** A function's result as its caller gets it, with Buffers as ArrayBuffers and Dates left as text. */
export function parseResult(json: string): unknown {
  if (!json.includes('"Buffer"')) return JSON.parse(json)
  return JSON.parse(json, (_key, value: { type?: unknown; data?: unknown } | null) =>
    value?.type === 'Buffer' && Array.isArray(value.data) && value.data.length
      ? Uint8Array.from(value.data).buffer
      : value,
  )
}

/** The page's own copy of what a cloud returned. The local cloud's already holds ArrayBuffers, which JSON would empty. */
export const decodeResult = (result: unknown): unknown => parseResult(JSON.stringify(result, bytesAsJson) ?? 'null')
