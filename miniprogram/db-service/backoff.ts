import type { Policy } from './types'

/** Short, since one lost packet is the usual cause; the breaker slows down for a failing cloud. */
const BASE_DELAY = 300
const MAX_DELAY = 8000
/** Asking about a write in progress is cheap, and the user is waiting. */
const ASKING: Policy = { baseDelay: 400, maxDelay: 2000 }

/** The wait before the `nth` retry, from 1. The jitter is applied after the cap, so it survives there. */
export const retryDelay = (
  nth: number,
  { baseDelay = BASE_DELAY, maxDelay = MAX_DELAY }: Policy,
  random: number,
): number => (Math.min(maxDelay, baseDelay * 2 ** Math.min(nth - 1, 30)) * (1 + random)) / 2

export const askDelay = (nth: number, random: number): number => retryDelay(nth, ASKING, random)
