import { PACE_KEY, type StoredPace, type StoredRoute } from './formats'
import { UNKNOWN_ROUTE, addSample, hedgeDelay, updateRescued } from './hedging'
import { quietly, type Host } from './host'
import { remember } from './recent'
import type { Report } from './transport'

const SAVE_EVERY = 2000
/** The SDK resends after 15 s of silence, so a slower answer says nothing of the function. */
const SDK_RESEND = 15_000

/** One function, or one operation of a function that routes many. */
export interface Route {
  known: StoredRoute
  /** How long to wait for a call's latest send, when `copies` hedges have gone before. */
  hedgeDelay(copies: number): number
  /** Notes a send. The returned function takes its report, whether that won, and whether it overtook another send. */
  depart(): (report: Report, wins: boolean, overtook: boolean) => void
}

/** Learns how fast each route answers on this phone, and keeps that across launches by asynchronous storage alone. */
export function createPace(host: Host): (id: string) => Route {
  const routes = new Map<string, StoredRoute>()
  let rescued = 0.03
  let savedAt = 0

  const knownOf = (id: string) => remember(routes, id, () => Object.assign({}, UNKNOWN_ROUTE))

  host.readLater(PACE_KEY, (value) =>
    quietly(() => {
      const stored = value as StoredPace
      if (stored.rescued >= 0 && stored.rescued <= 1) rescued = stored.rescued
      for (const [id, known] of stored.routes) {
        const { samples, mean, spread } = known
        if ([samples, mean, spread].every((n) => Number.isFinite(n) && n >= 0) && !knownOf(id).samples)
          Object.assign(knownOf(id), known)
      }
    }),
  )

  return (id) => {
    const known = knownOf(id)
    return {
      known,
      hedgeDelay: (copies) => hedgeDelay(known, rescued, copies),
      depart() {
        const sentAt = host.now()
        return ({ answer }, wins, overtook) => {
          const now = host.now()
          const took = now - sentAt
          if (!answer) return
          if (!answer.replayed && took >= 0 && took < SDK_RESEND) addSample(known, took)
          if (wins) rescued = updateRescued(rescued, overtook)
          if (Math.abs(now - savedAt) < SAVE_EVERY) return
          savedAt = now
          host.writeLater(PACE_KEY, { rescued, routes: [...routes] } satisfies StoredPace)
        }
      },
    }
  }
}
