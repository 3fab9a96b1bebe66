/**
 * What a phone learns from its calls, for `hedging.ts` to act on. Times are averaged as logarithms, in which latencies
 * are nearly symmetric.
 */
import { clamp } from '../values/collections'

const { abs, exp, log, max, min } = Math

/** What all routes learn together, and so what serves one that has never been called. */
export interface LinkPace {
  /** Evidence that sends stall or get lost, in rescued calls. Above 0, early copies are worth their price. */
  readonly trouble: number
  /** Copies that are still affordable. */
  readonly credit: number
  /** How far an answer's time usually lies from its route's median, as a logarithm. */
  readonly spread: number
  /** The median time of a call to any route, in ms. */
  readonly typical: number
  /** The quickest recent answer, in ms. It is mostly the link's own time, whatever the functions take. */
  readonly quickest: number
}

export interface RoutePace {
  readonly answers: number
  /** In ms. */
  readonly median: number
}

/** One lost send, or two stalled ones, turn a new phone eager. A healthy cloud has the odd cold start too. */
export const NEW_LINK: LinkPace = { trouble: -0.9, credit: 2, spread: 0.25, typical: 400, quickest: 280 }

const TROUBLE_PER_RESCUE = 1
/** A send that is never answered is far stronger evidence than a slow one. */
const TROUBLE_PER_LOSS = 2
/** So trouble grows where more than about 1 call in 30 needs rescuing. */
const CALM_PER_CALL = 0.035
/** These bound how long a calm past delays eagerness, and how long eagerness outlasts its cause. */
const LEAST_TROUBLE = -2
const MOST_TROUBLE = 5
/** A copy that wins within this many times a route's median only had better luck. */
const STALLED = 1.4
/** With the price in `afterCall`, this keeps copies under about 0.3 a call. */
const CREDIT_PER_CALL = 0.38
const MOST_CREDIT = 8

/** How many answers each figure remembers: steadiness against following a change. */
const MEDIAN_MEMORY = 16
const SPREAD_MEMORY = 30
/** Keeps a margin for a function that has been perfectly steady so far. */
const LEAST_SPREAD = 0.1
/** An answer further off than this many spreads counts as only that far, so a cold start teaches little. */
const OUTLIER = 3

const towards = (time: number, latest: number) => time * (latest / time) ** (1 / MEDIAN_MEMORY)

/** Learns from an answer that took `ms`. `route` is nothing at its first. */
export function afterAnswer(
  link: LinkPace,
  route: RoutePace | undefined,
  ms: number,
): { link: LinkPace; route: RoutePace } {
  const took = max(1, ms)
  const answers = (route?.answers ?? 0) + 1
  let { spread } = link
  let median = took
  if (route) {
    const error = log(took / route.median)
    const limit = OUTLIER * spread
    spread += (clamp(abs(error), LEAST_SPREAD, limit) - spread) / SPREAD_MEMORY
    median = route.median * exp(min(error, limit) / min(answers, MEDIAN_MEMORY))
  }
  const typical = towards(link.typical, median)
  const quickest = min(took, towards(link.quickest, took))
  return { link: { trouble: link.trouble, credit: link.credit, spread, typical, quickest }, route: { answers, median } }
}

/** Whether a copy that won, `waited` ms into its call, beat a stalled send and not just an unlucky one. */
export const isRescue = (link: LinkPace, route: RoutePace | undefined, waited: number): boolean =>
  waited > STALLED * (route?.median ?? link.typical)

/** Learns from an answered call. A rescued send counts as lost, until `afterLateAnswer` says otherwise. */
export function afterCall(link: LinkPace, wasRescued: boolean, copies: number): LinkPace {
  const evidence = wasRescued ? TROUBLE_PER_RESCUE + TROUBLE_PER_LOSS : -CALM_PER_CALL
  return {
    trouble: clamp(link.trouble + evidence, LEAST_TROUBLE, MOST_TROUBLE),
    // Squared, since a call that needs several copies shows tunnels, which need the credit.
    credit: clamp(link.credit + CREDIT_PER_CALL - copies ** 2, -MOST_CREDIT, MOST_CREDIT),
    spread: link.spread,
    typical: link.typical,
    quickest: link.quickest,
  }
}

export const afterLateAnswer = (link: LinkPace): LinkPace => ({
  ...link,
  trouble: max(LEAST_TROUBLE, link.trouble - TROUBLE_PER_LOSS),
})

/** WeChat calls a link weak after several slow or lost requests. The word wears off like any other evidence. */
export const afterWeakHint = (link: LinkPace): LinkPace => ({
  ...link,
  trouble: max(link.trouble, TROUBLE_PER_RESCUE),
})
