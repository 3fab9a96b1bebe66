import { pack, unpack } from './codec'
import { refuse } from './errors'
import type { Host } from './host'
import type { Marker } from './platform'
import { byteLength, uniqueId } from './text'
import { isObject, quietly } from './util'
import { FIELD, canonical } from './protocol/wire'

/** The SDK refuses more characters of JSON than this. */
const MAX_LENGTH = 5 * 1024 * 1024
/** Phones can fail above this many kilobytes, and a copy would only compete for the link. */
const LARGE = 100

/** A call's data as it was when the call was made. */
export interface Snapshot {
  data: Record<string, unknown>
  /** Equal for equal data, whatever the order of its keys. */
  identity: string
  /** Set when the data is large. */
  kilobytes: number | false
  /** It holds a CDN marker, which uploads anew with every send. */
  uploads: boolean
}

export function capture(host: Host, given: unknown): Snapshot {
  const markers: Marker[] = []
  const json = quietly(
    () => pack(given == null ? {} : given, (value) => host.isMarker(value) && markers.push(value)),
    (error) => refuse(`data is not JSON: ${String(error)}`),
  )!
  const size = Math.ceil(byteLength(json || '') / 1024)
  const data = json && unpack(json, markers)
  if (!isObject(data) || FIELD in data || data instanceof Date) refuse(`data must be an object without ${FIELD}`)
  if (json.length > MAX_LENGTH) refuse(`data is ${size} KB, over 5 MB`, 'TOO_LARGE')
  const marked = canonical(markers)
  return {
    data,
    // A marker whose content JSON cannot see, such as an ArrayBuffer, is equal to no other.
    identity: marked.includes('{}') ? uniqueId(host) : canonical(JSON.parse(json)) + marked,
    kilobytes: size > LARGE && size,
    uploads: markers.some((marker) => marker.target),
  }
}
