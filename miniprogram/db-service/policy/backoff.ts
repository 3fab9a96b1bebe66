export interface Backoff {
  /** The longest wait before the first retry. It doubles with each one. Default 300. */
  baseDelay?: number
  /** The longest wait before any retry. Default 8 s. */
  maxDelay?: number
}

/** Short, since one lost packet is the usual cause. The breaker slows down for a failing cloud. */
const BASE_DELAY = 300
const MAX_DELAY = 8000

/** The wait after `earlier` waits. The jitter is applied after the cap, so it survives there. */
export const backoff = (
  earlier: number,
  { baseDelay = BASE_DELAY, maxDelay = MAX_DELAY }: Backoff,
  dice: number,
): number => (Math.min(maxDelay, baseDelay * 2 ** earlier || 0) * (1 + dice)) / 2
