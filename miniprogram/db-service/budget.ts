import type { Host } from './host'

/** Lets one screen's worth of calls all retry after a tunnel. */
const CAPACITY = 10
/** What each call earns: the lasting bound on extra sends that rescue nothing. */
const EARNED_PER_CALL = 0.15
/** Time alone earns one send in this long, so that an empty budget delays a retry and never forbids it. */
const REFILL = 8000
/** Hedges leave this much for retries, which are known to be needed. */
const RESERVE = 2

/** Bounds one phone's retries and hedges. */
export interface Budget {
  /** How long until an extra send is affordable. */
  delay(isHedge: boolean): number
  spend(): void
  earn(): void
  /** Gives back a send that rescued its call. */
  refund(): void
}

export function createBudget(host: Host): Budget {
  let balance = CAPACITY
  let updatedAt = host.now()

  function add(amount: number): number {
    const now = host.now()
    balance = Math.min(CAPACITY, balance + Math.max(0, now - updatedAt) / REFILL + amount)
    updatedAt = now
    return balance
  }

  return {
    delay: (isHedge) => Math.floor(((isHedge ? RESERVE + 1 : 1) - add(0)) * REFILL),
    spend: () => void add(-1),
    earn: () => void (balance += EARNED_PER_CALL),
    refund: () => void add(1),
  }
}
