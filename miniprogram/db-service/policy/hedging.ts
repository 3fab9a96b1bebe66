/**
 * When to send a copy of an unanswered call. docs/architecture.md explains the policy. Times are learned as
 * logarithms, in which latencies are nearly symmetric. The constants were fitted on modelled networks.
 */
import { clamp } from '../values/collections'

export type RoutePace = [samples: number, mean: number]
type Route = RoutePace
export type Pace = [trouble: number, credit: number, spread: number, typical: number]

const TROUBLE = 0
const CREDIT = 1
const SPREAD = 2
const TYPICAL = 3

/** One rescue turns a new phone eager, and about 15 calm calls turn it back. It starts on a typical 400 ms link. */
export const createPace = (): Pace => [-0.45, 5, 0.22, 6]

const TROUBLE_PER_RESCUE = 1
/** A send that is never answered is far stronger evidence than a slow one, which any cold start makes. */
const TROUBLE_PER_LOSS = 2
const CALM_PER_CALL = 0.037
/** These bound how long a calm past delays eagerness, and how long eagerness outlasts its cause. */
const LEAST_TROUBLE = -1.3
const MOST_TROUBLE = 4.5
/** A copy that wins within this many times a route's median only had better luck. */
const STALLED = 1.7
/** With the price in `addCall`, this keeps extra sends under 0.3 a call. */
const CREDIT_PER_CALL = 0.33
const MOST_CREDIT = 8

/** How many answers each figure remembers: steadiness against following a change. */
const ROUTE_MEMORY = 16
const TYPICAL_MEMORY = 25
const SPREAD_MEMORY = 50

/** The wait for a route that has never answered: a wasted copy on its first call against a long first wait. */
const UNKNOWN_ROUTE = 950
/** Trades wasted copies on a healthy link against the wait on a bad one. */
const USUAL_MARGIN = 1.24
/** Below this, a copy saves nothing that a person would notice. */
const SHORTEST_USUAL = 250
/** A copy's wait is the geometric mean of the route's usual time and this, since tunnels do not depend on the route. */
const LINK_GAP = 750
/** When eager, a route over 2.4 times the typical is copied at once, and a typical one at about its usual time. */
const EAGER_WAIT = 3.8
const EAGER_SLOPE = 1.6
/** A route needs one more rescue's worth of trouble, to be eager, for each further time that it takes this long. */
const SLOW_ROUTE = 1200

/** The time within which about 98 in 100 of a route's answers come. */
export const usualTime = (pace: Pace, [samples, mean]: Route): number =>
  samples ? Math.max(SHORTEST_USUAL, USUAL_MARGIN * Math.exp(mean + 2 * pace[SPREAD])) : UNKNOWN_ROUTE

/** How long to wait for a call's latest send, when `copies` hedges have gone before. */
export function hedgeDelay(pace: Pace, route: Route, copies: number, isWrite: boolean): number {
  const [trouble, credit] = pace
  const [samples, mean] = route
  const usual = usualTime(pace, route)
  const median = Math.exp(mean)
  const typical = Math.exp(pace[TYPICAL])
  // Growing gaps make five copies cover a tunnel. Unless sends get lost here, an unknown route may just be slow.
  if (copies) return samples || trouble > 1 ? Math.sqrt(LINK_GAP * usual) * (0.4 + 0.6 * copies) : usual * 3 ** copies
  // An early copy of a route that takes seconds is costly and saves little from a cold start, so it needs more evidence.
  if (!samples || isWrite || trouble <= Math.max(0, median / SLOW_ROUTE - 1)) return usual
  // Debt comes from tunnels, into which an early copy is wasted.
  if (credit < 0) return Math.max(usual, Math.min(3, -credit) * typical)
  // A late copy of a slow route makes the longest waits, so the slower the route, the sooner its copy.
  return clamp(EAGER_WAIT * typical - EAGER_SLOPE * median, 0, usual)
}

/** Learns from an answer that took `ms`. One far above the usual counts as only a little above. */
export function addSample(pace: Pace, route: Route, ms: number): void {
  let error = Math.log(ms + 1) - route[1]
  if (route[0]++) {
    const limit = 3 * pace[SPREAD]
    pace[SPREAD] += (clamp(Math.abs(error), 0.1, limit) - pace[SPREAD]) / SPREAD_MEMORY
    error = Math.min(error, limit)
  }
  route[1] += error / Math.min(route[0], ROUTE_MEMORY)
  pace[TYPICAL] += (route[1] - pace[TYPICAL]) / TYPICAL_MEMORY
}

/** Whether a copy that won after `waited` beat a stalled send, and not just an unlucky one. */
export const isRescue = (route: Route, waited: number): boolean => waited > STALLED * Math.exp(route[1])

/** Learns from an answered call. A rescued send counts as lost, until `addLateAnswer` says otherwise. */
export function addCall(pace: Pace, rescued: unknown, extraSends: number): void {
  pace[TROUBLE] = clamp(
    pace[TROUBLE] + (rescued ? TROUBLE_PER_RESCUE + TROUBLE_PER_LOSS : -CALM_PER_CALL),
    LEAST_TROUBLE,
    MOST_TROUBLE,
  )
  // Squared, since a call that needs several copies shows tunnels, which need the credit.
  pace[CREDIT] = clamp(pace[CREDIT] + CREDIT_PER_CALL - extraSends ** 2, -MOST_CREDIT, MOST_CREDIT)
}

export const addLateAnswer = (pace: Pace): number => (pace[TROUBLE] -= TROUBLE_PER_LOSS)
