import type { Call } from './call'
import { PACE_KEY, type StoredPace, type StoredRoute } from './formats'
import { UNKNOWN_ROUTE, addSample, hedgeDelay, updateRescued } from './hedging'
import type { Host } from './host'
import type { Report } from './transport'
import { merge, remember } from './util'

const SAVE_EVERY = 2000
/** The SDK resends after 15 s of silence, so a slower answer says nothing of the function. */
const SDK_RESEND = 15_000
/** Where apps that route many operations through one function name the operation. */
const ROUTE_FIELD = /"(action|type|\$url|route|method|op|cmd)":[^,[{]{1,40}/g

/** One function, or one operation of a function that routes many. */
export interface Route {
  known: StoredRoute
  /** How long to wait for a call's latest send, when `copies` hedges have gone before. */
  hedgeDelay(copies: number): number
  /** Notes a send. The returned function takes its report, whether that won, and whether it overtook another send. */
  depart(): (report: Report, wins: unknown, overtook: unknown) => void
}

export type RouteOf = (call: Call) => Route

/** Learns how fast each route answers on this phone, and keeps that across launches by asynchronous storage alone. */
export function createPace(host: Host): RouteOf {
  const routes = new Map<string, StoredRoute>()
  let rescued = 0.03
  let savedAt = 0

  const knownOf = (id: string) => remember(routes, id, () => merge(UNKNOWN_ROUTE))

  host.loadLater(PACE_KEY, (value) => {
    const stored = value as StoredPace
    for (const [id, known] of stored.routes)
      if (known.mean + known.spread + known.samples > 0) Object.assign(knownOf(id), known)
    rescued = +stored.rescued || rescued
  })

  return ({ environment, name, data = {} }) => {
    const known = knownOf(
      [environment, name, data.action, data.type, data.$url, data.route, data.method, data.op].join().slice(0, 99),
    )
    return {
      known,
      hedgeDelay: (copies) => hedgeDelay(known, rescued, copies),
      depart() {
        const sentAt = host.time()
        return ({ answer }, wins, overtook) => {
          const now = host.time()
          if (!answer) return
          if (!answer.replayed && now >= sentAt && now - sentAt < SDK_RESEND) addSample(known, now - sentAt)
          if (wins) rescued = updateRescued(rescued, !!overtook)
          if (Math.abs(now - savedAt) < SAVE_EVERY) return
          savedAt = now
          host.saveLater(PACE_KEY, { rescued, routes: [...routes] } satisfies StoredPace)
        }
      },
    }
  }
}
