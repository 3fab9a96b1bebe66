import { failure, localError } from './errors'

const MAX_REQUEST_CHARS = 5 * 1024 * 1024

export const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1)

/** The size in UTF-8. Jest's jsdom has no TextEncoder. */
export const byteLength = (text: string) =>
  text.replace(/[\u0080-\u07ff\ud800-\udfff]/g, '..').replace(/[\u0800-\uffff]/g, '...').length

class CloudID {
  constructor(readonly cloudID: string) {}
}

class CDN {
  constructor(readonly target: unknown) {}
}

/** The platform lets either be called with or without `new`. */
function marker<Value, Marker extends object>(Class: new (value: Value) => Marker) {
  return function (value: Value) {
    return new Class(value)
  }
}

export const markers = { CloudID: marker(CloudID), CDN: marker(CDN) }

/** Turns a call's data into the JSON that its function gets. `openData` is what each cloudID stands for. */
export function createEncoder(openData: Map<string, unknown>) {
  let uploads = 0

  function replace(_key: string, value: unknown): unknown {
    if (typeof value !== 'object') return value
    if (value instanceof CDN) return `https://cdn.invalid/upload-${++uploads}`
    if (kindOf(value) === 'ArrayBuffer') return { type: 'Buffer', data: [...new Uint8Array(value as ArrayBuffer)] }
    return value
  }

  const open = ({ cloudID }: CloudID) =>
    openData.has(cloudID)
      ? { cloudID, data: openData.get(cloudID) }
      : { cloudID, errCode: -601005, errMsg: 'invalid cloudID' }

  return function encode(data: Record<string, unknown>): string {
    // Only a top-level CloudID is recognised.
    const opened = Object.entries(data).map(([key, value]) => [key, value instanceof CloudID ? open(value) : value])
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

/** A result as the page gets it: through JSON, with Buffers as ArrayBuffers and Dates left as text. */
export function decodeResult(result: unknown): unknown {
  const json = JSON.stringify(result) ?? 'null'
  if (!json.includes('"Buffer"')) return JSON.parse(json)
  return JSON.parse(json, (_key, value: { type?: unknown; data?: unknown } | null) =>
    value?.type === 'Buffer' && Array.isArray(value.data) ? Uint8Array.from(value.data).buffer : value,
  )
}
