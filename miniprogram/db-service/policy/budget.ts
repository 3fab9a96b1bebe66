/**
 * One phone's budget for retries and hedges. It is kept as a debt in time: the moment at which it will be full again.
 * So time alone refills it, and an empty budget delays a send without forbidding it.
 */

import { clamp } from '../values/collections'

/** How long one extra send takes to earn by waiting. */
export const PRICE = 8000
/** What each call earns: the lasting bound on extra sends that rescue nothing. */
export const EARNED_PER_CALL = 0.15 * PRICE
/** Lets one screen's worth of calls all retry after a tunnel. */
const CAPACITY = 20
/** Hedges leave this much for retries, which are known to be needed. */
const RESERVE = 4

/** A debt beyond the capacity means that the clock was set back. */
export const charge = (fullAt: number, now: number, amount: number): number =>
  clamp(fullAt, now, now + CAPACITY * PRICE) + amount

/** How long until an extra send is affordable. */
export const budgetDelay = (fullAt: number, now: number, isHedge: boolean): number =>
  fullAt - now - (isHedge ? CAPACITY - 1 - RESERVE : CAPACITY - 1) * PRICE
