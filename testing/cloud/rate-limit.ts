import { WireError } from './wire-error'

const WINDOW = 1000

export const RATE_LIMITED = {
  code: 'EXCEED_RATELIMIT',
  errCode: -501024,
  message: '[EXCEED_RATELIMIT] Your request exceeds the rate limit.',
}

/** The environment's limit on requests in any one second. A refused request does not count. */
export class RateLimit {
  private readonly admitted: number[] = []

  constructor(
    private readonly perSecond: number | undefined,
    private readonly clock: { now(): number },
  ) {}

  admits(): boolean {
    if (!this.perSecond) return true
    const now = this.clock.now()
    while (this.admitted.length && this.admitted[0]! <= now - WINDOW) this.admitted.shift()
    return this.admitted.length < this.perSecond && Boolean(this.admitted.push(now))
  }

  enforce(): void {
    if (!this.admits()) throw new WireError(RATE_LIMITED.code, RATE_LIMITED.message)
  }
}
