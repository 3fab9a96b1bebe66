/**
 * When to send a copy of an unanswered call. docs/internals/hedging.md explains the policy. The constants were chosen
 * on modelled networks.
 */
import { clamp } from '../values/collections'
import type { LinkPace, RoutePace } from './pace'

/** What is known of a call when its next copy is planned. */
export interface Situation {
  link: LinkPace
  /** Nothing for a route that has never answered. */
  route: RoutePace | undefined
  isWrite: boolean
}

/** A known route's margin, in spreads of its own time and of the link's. More wastes fewer copies, and waits longer. */
const ROUTE_MARGIN = 1.5
const LINK_MARGIN = 2
/** Below this, a copy saves nothing that a person would notice. */
const SHORTEST_USUAL = 250
/** What a route that has never answered may take beyond the link's typical call. A buyer is kept waiting less. */
const UNKNOWN_READ = 450
const UNKNOWN_WRITE = 150

/** Early copies stop here, to leave credit for the copies that are needed. */
const RESERVE = 2
/** A route needs one more rescue's worth of trouble, to be eager, for each further time that it takes this long. */
const SLOW_ROUTE = 1200
/** The usual time is scaled by these when eager, and when in debt. */
const HASTE = 0.8
const THRIFT = 1.3
/** When eager, a read's copy aims to answer within this many typical calls, if it takes `SLOW_COPY` medians itself. */
const AIM = 3.9
const SLOW_COPY = 1.6

/** The gap between copies is the geometric mean of the usual time and this, since tunnels ignore the route. */
const LINK_GAP = 750
/** Most tunnels are short, so the early gaps are nearly even. The last copy is kept for a long one. */
const GAPS = [1, 1.2, 1.7, 4]
/** After about 15 calls with no rescue, silence from a new route more likely means a slow function than a tunnel. */
const LONG_CALM = -1.4
const SLOW_FUNCTION_GAP = 3

/** The time within which nearly all of a route's answers come. */
export function usualTime({ link, route, isWrite }: Situation): number {
  if (!route) return link.typical + (isWrite ? UNKNOWN_WRITE : UNKNOWN_READ)
  const own = route.median * Math.exp(ROUTE_MARGIN * link.spread)
  return Math.max(SHORTEST_USUAL, own + LINK_MARGIN * link.spread * link.typical)
}

/** `eager`: copies have lately rescued calls, and can be afforded. `thrifty`: tunnels have used up the credit. */
export function moodOf({ link, route }: Situation): 'calm' | 'eager' | 'thrifty' {
  if (link.credit < 0) return 'thrifty'
  // An early copy of a route that takes seconds is costly and saves little from a cold start.
  const needed = route ? Math.max(0, route.median / SLOW_ROUTE - 1) : 0
  return link.trouble > needed && link.credit > RESERVE ? 'eager' : 'calm'
}

function firstDelay(situation: Situation): number {
  const { link, route, isWrite } = situation
  const usual = usualTime(situation)
  const mood = moodOf(situation)
  if (mood !== 'eager') return mood === 'thrifty' ? THRIFT * usual : usual
  // A write's copy costs database work, so it goes early only while there is no telling when the write is overdue.
  if (isWrite) return route ? usual : 0
  // A late copy of a slow route makes the longest waits, so the slower the route, the sooner its copy.
  return clamp(AIM * link.typical - SLOW_COPY * (route?.median ?? link.typical), 0, HASTE * usual)
}

/** How long to wait for a call's latest send, which left `age` ms after its first, when `copies` have gone before. */
export function hedgeDelay(situation: Situation, copies: number, age: number): number {
  if (!copies) return firstDelay(situation)
  const usual = usualTime(situation)
  if (!situation.route && situation.link.trouble < LONG_CALM) return usual * SLOW_FUNCTION_GAP ** copies
  const gap = Math.sqrt(LINK_GAP * usual) * GAPS[Math.min(copies, GAPS.length) - 1]!
  // After an early copy, nothing is wrong until the first send is overdue.
  return Math.max(gap, HASTE * usual - age)
}
