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

/** A call's latest send, which is unanswered. */
export interface Silence {
  /** How many copies the call has made. */
  copies: number
  /** How long after the call's first send it left. */
  age: number
  /** How long after it the latest send of any call left. */
  followedAfter: number
  /** A later send has got through, so the link is back. */
  isOvertaken: boolean
}

/** A known route's margin, in spreads of its own time and of a typical call's. More wastes fewer copies. */
const MARGIN = 1.65
/** Below this, a copy saves nothing that a person would notice. */
const SHORTEST_USUAL = 250
/** What a route that has never answered may take beyond the link's quickest answer. A buyer is kept waiting less. */
const UNKNOWN_READ = 620
const UNKNOWN_WRITE = 330

/** Early copies stop here, to leave credit for the copies that are needed. */
const RESERVE = 2
/** When eager, a read's copy aims to answer within this many typical calls. */
const AIM = 2.8

/** The first gap between copies is the geometric mean of the usual time and this, since tunnels ignore the route. */
const LINK_GAP = 700
/** Each gap is this much longer than the last. Less gets out of a short tunnel sooner, and runs out in a long one. */
const GAP_GROWTH = 1.5
/** Calls that are deep in one tunnel take turns this far apart, since the first to get out wakes the others. */
const TURN = 800
/** After about 8 calls with no rescue, silence from a new route more likely means a slow function than a tunnel. */
const LONG_CALM = -1.15
const SLOW_FUNCTION_GAP = 3

/** The time within which nearly all of a route's answers come. */
export function usualTime({ link, route, isWrite }: Situation): number {
  if (!route) return link.quickest + (isWrite ? UNKNOWN_WRITE : UNKNOWN_READ)
  const own = route.median * Math.exp(MARGIN * link.spread)
  return Math.max(SHORTEST_USUAL, own + MARGIN * link.spread * link.typical)
}

/** Whether copies have lately rescued calls, and more can be afforded. */
export const isEager = ({ trouble, credit }: LinkPace): boolean => trouble > 0 && credit > RESERVE

function firstDelay(situation: Situation): number {
  const { link, route, isWrite } = situation
  const usual = usualTime(situation)
  if (!isEager(link)) return usual
  // A write's copy costs database work, so it goes early only while there is no telling when the write is overdue.
  if (isWrite) return route ? usual : 0
  // A late copy of a slow route makes the longest waits, so the slower the route, the sooner its copy.
  return clamp(AIM * link.typical - (route?.median ?? link.typical), 0, usual)
}

function laterDelay(situation: Situation, { copies, age }: Silence): number {
  const { link, route, isWrite } = situation
  const usual = usualTime(situation)
  // A slow write needs no guess, since its first copy is told that it is in progress.
  if (!route && !isWrite && link.trouble < LONG_CALM) return usual * SLOW_FUNCTION_GAP ** copies
  // After an early copy, nothing is wrong until the first send is overdue.
  return Math.max(Math.sqrt(LINK_GAP * usual) * GAP_GROWTH ** (copies - 1), usual - age)
}

/** How long to wait for a call's latest send before making a copy. */
export function hedgeDelay(situation: Situation, silence: Silence): number {
  const delay = silence.copies ? laterDelay(situation, silence) : firstDelay(situation)
  if (silence.isOvertaken) return Math.min(delay, usualTime(situation))
  return silence.copies > 1 && situation.route ? Math.max(delay, silence.followedAfter + TURN) : delay
}
