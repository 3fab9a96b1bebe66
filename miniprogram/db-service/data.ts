import { bytesOf, kindOf } from './codec'
import { refuse } from './errors'
import type { Host } from './host'
import { isObject } from './options'
import type { JsonBuffer, Marker } from './platform'
import { byteLength, uniqueId } from './text'
import { FIELD, canonical } from './wire'

/** The SDK refuses more characters of JSON than this. */
const MAX_LENGTH = 5 * 1024 * 1024
/** Phones can fail above this many bytes, and a copy would only compete for the link. */
const LARGE = 100 * 1024

/** A call's data as it was when the call was made. */
export interface Snapshot {
  data: Record<string, unknown>
  /** Equal for equal data, whatever the order of its keys. */
  identity: string
  /** Set when the data is large. */
  kilobytes?: number
  /** It holds a CDN marker, which uploads anew with every send. */
  uploads?: boolean
}

export function capture(host: Host, given: unknown): Snapshot {
  const markers: Marker[] = []
  let json!: string

  function replace(_key: string, value: unknown): unknown {
    if (!isObject(value)) return value
    if (host.isMarker(value)) return { [FIELD]: markers.push(value) }
    return kindOf(value) === 'ArrayBuffer' ? ({ type: 'Buffer', data: bytesOf(value) } satisfies JsonBuffer) : value
  }
  const restore = (_key: string, value: unknown) => (isObject(value) && markers[(value[FIELD] as number) - 1]) || value

  try {
    json = JSON.stringify(given == null ? {} : given, replace) || '0'
  } catch (error) {
    refuse(`data must be JSON: ${String(error)}`)
  }
  if (json.length > MAX_LENGTH) refuse(`data is ${Math.round(json.length / 1024)} KB, over the 5 MB limit`, 'TOO_LARGE')
  const data: unknown = JSON.parse(json, markers.length ? restore : undefined)
  if (!isObject(data) || FIELD in data) refuse(`data must be an object without ${FIELD}`)

  // A marker whose content JSON cannot see, such as an ArrayBuffer, is equal to no other.
  const opaque = markers.some((marker) => canonical(marker).includes('{}'))
  const bytes = json.length * 3 > LARGE ? byteLength(json) : 0
  return {
    data,
    identity: opaque ? uniqueId(host) : canonical(data),
    kilobytes: bytes > LARGE ? Math.round(bytes / 1024) : 0,
    uploads: markers.some((marker) => marker.target),
  }
}
