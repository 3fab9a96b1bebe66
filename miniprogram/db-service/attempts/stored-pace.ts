/** What hedging has learned, as it is kept between launches. Only asynchronous storage is used, so no read waits for it. */
import type { Storage } from '../host/storage'
import { NEW_LINK, type LinkPace, type RoutePace } from '../policy/pace'
import { isObject } from '../values/guards'
import { hash } from '../values/text'

const KEY = 'dbs:pace2'
const VERSION_1_KEY = 'dbs:pace1'
/** Version 1 cut its ids here, and a key must find what it learned. */
const ID_LENGTH = 99

export interface StoredPace {
  link: LinkPace
  /** By `routeKey`, oldest first. */
  routes: Record<string, RoutePace>
}

/** Its times are logarithms, and its routes' ids are plain text. */
type Version1 = [
  link: [trouble: number, credit: number, spread: number, typical: number],
  routes: [id: string, pace: [answers: number, median: number]][],
]

/** A hash, since a route's id holds values from a call's data. */
export const routeKey = (id: string): string => hash(id.slice(0, ID_LENGTH))

function fromVersion1([[trouble, credit, spread, typical], listed]: Version1): StoredPace {
  const routes: StoredPace['routes'] = {}
  for (const [id, [answers, median]] of listed) routes[routeKey(id)] = { answers, median: Math.exp(median) }
  return { link: { ...NEW_LINK, trouble, credit, spread, typical: Math.exp(typical) }, routes }
}

const isPositive = (value: unknown) => Number.isFinite(value) && (value as number) > 0

const isLinkPace = (value: unknown): value is LinkPace =>
  isObject(value) &&
  [value.trouble, value.credit].every(Number.isFinite) &&
  [value.spread, value.typical, value.quickest].every(isPositive)

const isRoutePace = (value: unknown): value is RoutePace =>
  isObject(value) && [value.answers, value.median].every(isPositive)

/** Leaves out whatever is damaged. */
function soundPartOf(value: unknown): StoredPace {
  const { link, routes: listed } = Object(value) as Record<keyof StoredPace, unknown>
  const routes: StoredPace['routes'] = {}
  for (const [key, route] of Object.entries(isObject(listed) ? listed : {})) if (isRoutePace(route)) routes[key] = route
  return { link: isLinkPace(link) ? link : NEW_LINK, routes }
}

export const savePace = (storage: Storage, pace: StoredPace): void => storage.writeLater(KEY, pace)

/** `use` is not called when nothing is stored. */
export function loadPace(storage: Storage, use: (pace: StoredPace) => void): void {
  storage.readLater(KEY, (value) => use(soundPartOf(value)))
  storage.readLater(VERSION_1_KEY, (value) => {
    storage.removeLater(VERSION_1_KEY)
    const pace = soundPartOf(fromVersion1(value as Version1))
    savePace(storage, pace)
    use(pace)
  })
}
