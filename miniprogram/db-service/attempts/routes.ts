import type { Host } from '../host/host'
import { hedgeDelay, usualTime, type Situation } from '../policy/hedging'
import { afterAnswer, afterCall, afterLateAnswer, afterWeakHint, isRescue, NEW_LINK } from '../policy/pace'
import type { RoutePace } from '../policy/pace'
import type { Report } from '../transport/send'
import { firstOf, MAX_NAMES, remember } from '../values/collections'
import { loadPace, routeKey, savePace, type StoredPace } from './stored-pace'
import type { Destination, Reason } from './types'

const SAVE_EVERY = 2000
/** The SDK resends after 15 s of silence, so a slower answer says nothing of the function. */
const SDK_RESEND = 15_000

/** One job's view of its function, or of its operation in a function that routes many. */
export interface Route {
  /** The time within which nearly all answers come. */
  usual(): number
  /** A later send has got through, so if the latest is overdue it is lost, and the link is back. */
  isOvertaken(): boolean
  /** How long to wait for the latest send before making a copy. */
  hedgeDelay(): number
  /** Notes a send. The returned function takes its report, and whether that is the job's answer. */
  depart(reason: Reason): (report: Report, wins: boolean) => void
}

export interface Routes {
  of(destination: Destination, isWrite: boolean): Route
  /** Loops that began before what was learned had been read from storage. Each is a function that makes it look again. */
  early?: Set<() => void>
}

/** Learns how fast each route answers on this phone, and keeps that across launches. */
export function createRoutes(host: Host): Routes {
  let link = NEW_LINK
  const paces = new Map<string, RoutePace>()
  /** Hashing on every call is slow without a JIT. */
  const keysById = new Map<string, string>()
  let savedAt = 0
  /** When the latest send that was answered left. The link was up then. */
  let heardAt = 0
  /** When the latest send of any job left. */
  let triedAt = 0

  function keep(key: string, pace: RoutePace): void {
    paces.set(key, pace)
    if (paces.size > MAX_NAMES) paces.delete(firstOf(paces.keys()) as string)
  }

  function learn(key: string, took: number): void {
    const learned = afterAnswer(link, paces.get(key), took)
    link = learned.link
    keep(key, learned.route)
  }

  function saveNowAndThen(now: number): void {
    if (Math.abs(now - savedAt) < SAVE_EVERY) return
    savedAt = now
    const stored: StoredPace = { link, routes: {} }
    paces.forEach((pace, key) => (stored.routes[key] = pace))
    savePace(host.storage, stored)
  }

  function of({ env, name, route }: Destination, isWrite: boolean): Route {
    const id = `${env ?? ''},${name},${route}`
    const key = remember(keysById, id, () => routeKey(id), MAX_NAMES)
    let sends = 0
    let copies = 0
    let firstSentAt = 0
    let latestSentAt = 0
    let isFirstOpen = true
    let winner = 0
    let wasRescued = false

    const situation = (): Situation => ({ link, route: paces.get(key), isWrite })
    // A new route may just be slow.
    const isOvertaken = () => heardAt > latestSentAt && paces.has(key)

    return {
      usual: () => usualTime(situation()),
      isOvertaken,
      hedgeDelay() {
        if (host.network.isWeak) link = afterWeakHint(link)
        return hedgeDelay(situation(), {
          // Only a first send is copied early. A retry or an ask is waited for as a copy is.
          copies: sends > 1 ? Math.max(1, copies) : 0,
          age: latestSentAt - firstSentAt,
          followedAfter: triedAt - latestSentAt,
          isOvertaken: isOvertaken(),
        })
      },
      depart(reason) {
        const index = sends++
        const sentAt = (triedAt = latestSentAt = host.now())
        if (!index) firstSentAt = sentAt
        if (reason === 'hedge') copies++
        return (report, wins) => {
          const now = host.now()
          const took = now - sentAt
          if (!index) isFirstOpen = false
          if (report.type !== 'answer' || took < 0 || took >= SDK_RESEND) return
          heardAt = sentAt
          // A send that a copy overtook is trouble, and no sample of the usual.
          if (index >= winner && !report.isAtypical) learn(key, took)
          if (wins) {
            winner = index
            wasRescued = isFirstOpen && isRescue(link, paces.get(key), now - firstSentAt)
            link = afterCall(link, wasRescued, copies)
          } else if (wasRescued && !index) link = afterLateAnswer(link)
          saveNowAndThen(now)
        }
      },
    }
  }

  const routes: Routes = { of, early: new Set() }
  loadPace(host.storage, (stored) => {
    link = stored.link
    for (const [key, pace] of Object.entries(stored.routes)) keep(key, pace)
    const { early } = routes
    routes.early = undefined
    early?.forEach((lookAgain) => lookAgain())
  })
  return routes
}
