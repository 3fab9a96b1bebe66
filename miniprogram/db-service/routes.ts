import type { Call } from './call'
import { PACE_KEY, type StoredPace, type StoredRoute } from './formats'
import { createPace, addCall, addLateAnswer, addSample, hedgeDelay, isRescue, usualTime } from './hedging'
import type { Host } from './host'
import type { Report } from './transport'
import { isNumber, remember } from './util'

const SAVE_EVERY = 2000
/** The SDK resends after 15 s of silence, so a slower answer says nothing of the function. */
const SDK_RESEND = 15_000
/** The place in a `StoredRoute` of whether it has shown the server half's mark. */
export const DEDUPES = 2

/** One flight's view of its function, or of its operation in a function that routes many. */
export interface Route {
  known: StoredRoute
  /** The time within which nearly all answers come. */
  usual(): number
  /** How long to wait for the latest send, when `copies` hedges have gone before. */
  hedgeDelay(copies: number): number
  /** Notes a send. The returned function takes its report, and whether that is the flight's answer. */
  depart(): (report: Report, wins: unknown) => void
}

export type RouteOf = (call: Call) => Route

/** Learns how fast each route answers on this phone, and keeps that across launches by asynchronous storage alone. */
export function createRoutes(host: Host, onLoaded: () => void): RouteOf {
  let pace = createPace()
  const routes = new Map<string, StoredRoute>()
  let savedAt = 0
  /** When the latest send that was answered left. The link was up then. */
  let heardAt = 0

  const knownOf = (id: string) => remember(routes, id, (): StoredRoute => [0, 0])

  host.loadLater(PACE_KEY, (value) => {
    const [storedPace, storedRoutes] = value as [StoredPace, [string, StoredRoute][]]
    if (storedPace.filter(isNumber)[3]! >= 0) pace = storedPace
    storedRoutes.forEach(([id, known]) => known[0] * known[1] >= 0 && Object.assign(knownOf(id), known))
    onLoaded()
  })

  return ({ env, name, isWrite, data = {} }) => {
    // These fields are where apps that route many operations through one function name the operation.
    const known = knownOf(
      [env, name, data.action, data.type, data.$url, data.route, data.method, data.op].join().slice(0, 99),
    )
    const sentAt: number[] = []
    let isFirstOpen = true
    let winner = 0
    let rescued: unknown

    const usual = () => usualTime(pace, known)
    return {
      known,
      usual,
      hedgeDelay(copies) {
        const delay = hedgeDelay(pace, known, copies, isWrite)
        // Once a later send has got through, an overdue one is lost and the link is back.
        return known[0] && heardAt > sentAt[sentAt.length - 1]! ? Math.min(delay, usual()) : delay
      },
      depart() {
        const index = sentAt.push(host.time()) - 1
        return ({ answer }, wins) => {
          const now = host.time()
          const took = now - sentAt[index]!
          if (!index) isFirstOpen = false
          if (!answer || took < 0 || took >= SDK_RESEND) return
          heardAt = sentAt[index]!
          // A send that a copy overtook is trouble, and no sample of the usual.
          if (index >= winner && !answer.replayed) addSample(pace, known, took)
          if (wins) {
            winner = index
            rescued = isFirstOpen && isRescue(known, now - sentAt[0]!)
            addCall(pace, rescued, sentAt.length - 1)
          } else if (rescued && !index) addLateAnswer(pace)

          if (Math.abs(now - savedAt) < SAVE_EVERY) return
          savedAt = now
          host.saveLater(PACE_KEY, [pace, [...routes]])
        }
      },
    }
  }
}
