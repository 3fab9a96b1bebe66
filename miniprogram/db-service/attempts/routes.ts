import type { Host } from '../host/host'
import { addCall, addLateAnswer, addSample, createPace, hedgeDelay, isRescue, usualTime } from '../policy/hedging'
import type { Pace, RoutePace } from '../policy/hedging'
import type { Report } from '../transport/send'
import { MAX_NAMES, remember } from '../values/collections'
import { isNumber } from '../values/guards'
import type { Destination } from './types'

const PACE_KEY = 'dbs:pace1'
const SAVE_EVERY = 2000
/** The SDK resends after 15 s of silence, so a slower answer says nothing of the function. */
const SDK_RESEND = 15_000

/** One job's view of its function, or of its operation in a function that routes many. */
export interface Route {
  /** The time within which nearly all answers come. */
  usual(): number
  /** How long to wait for the latest send, when `copies` hedges have gone before. */
  hedgeDelay(copies: number): number
  /** Notes a send. The returned function takes its report, and whether that is the job's answer. */
  depart(): (report: Report, wins: boolean) => void
}

export interface Routes {
  of(destination: Destination, isWrite: boolean): Route
  /** Loops that began before what was learned had been read from storage. Each is a function that makes it look again. */
  early?: Set<() => void>
}

/** Learns how fast each route answers on this phone, and keeps that across launches by asynchronous storage alone. */
export function createRoutes(host: Host): Routes {
  let pace = createPace()
  const paces = new Map<string, RoutePace>()
  let savedAt = 0
  /** When the latest send that was answered left. The link was up then. */
  let heardAt = 0

  const paceOf = (id: string) => remember(paces, id, (): RoutePace => [0, 0], MAX_NAMES)

  function of({ env, name, route }: Destination, isWrite: boolean): Route {
    const known = paceOf(`${env ?? ''},${name},${route}`.slice(0, 99))
    const sentAt: number[] = []
    let isFirstOpen = true
    let winner = 0
    let rescued = false

    const usual = () => usualTime(pace, known)
    return {
      usual,
      hedgeDelay(copies) {
        const delay = hedgeDelay(pace, known, copies, isWrite)
        // Once a later send has got through, an overdue one is lost and the link is back.
        return known[0] && heardAt > sentAt[sentAt.length - 1]! ? Math.min(delay, usual()) : delay
      },
      depart() {
        const index = sentAt.push(host.now()) - 1
        return (report, wins) => {
          const now = host.now()
          const took = now - sentAt[index]!
          if (!index) isFirstOpen = false
          if (report.type !== 'answer' || took < 0 || took >= SDK_RESEND) return
          heardAt = sentAt[index]!
          // A send that a copy overtook is trouble, and no sample of the usual.
          if (index >= winner && !report.isAtypical) addSample(pace, known, took)
          if (wins) {
            winner = index
            rescued = isFirstOpen && isRescue(known, now - sentAt[0]!)
            addCall(pace, rescued, sentAt.length - 1)
          } else if (rescued && !index) addLateAnswer(pace)

          if (Math.abs(now - savedAt) < SAVE_EVERY) return
          savedAt = now
          host.storage.writeLater(PACE_KEY, [pace, [...paces]])
        }
      },
    }
  }

  const routes: Routes = { of, early: new Set() }
  host.storage.readLater(PACE_KEY, (value) => {
    const [storedPace, storedRoutes] = value as [Pace, [string, RoutePace][]]
    if (storedPace.filter(isNumber)[3]! >= 0) pace = storedPace
    for (const [id, [samples, mean]] of storedRoutes)
      if (samples * mean >= 0) Object.assign(paceOf(id), [samples, mean])
    const { early } = routes
    routes.early = undefined
    early?.forEach((lookAgain) => lookAgain())
  })
  return routes
}
