/** What goes wrong with each send. */
import type { Fault } from '../../testing/phone'
import type { Dice } from '../bench/model/random'

/** No contender's purchase makes more database requests than this, unless it retries. */
const MAX_REQUESTS = 7

const FAULTS: Record<string, [share: number, fault: (request: number, luck: Dice) => Fault]> = {
  'lost request': [0.06, () => ({ lose: 'request' })],
  'lost reply': [0.06, () => ({ lose: 'reply' })],
  duplicate: [0.05, () => ({ duplicate: true })],
  'late request': [0.03, (_, luck) => ({ delay: luck.uniform() * 60_000 })],
  'broken link': [0.03, (_, luck) => ({ disconnect: true, ran: luck.chance(0.5) })],
  'platform error': [0.03, (_, luck) => (luck.chance(0.3) ? 'throttled' : { error: -501001, ran: luck.chance(0.5) })],
  'lost database reply': [0.05, (dropReply) => ({ dropReply })],
  // A kill inside a transaction leaves its locks for 30 s.
  kill: [0.02, (request, luck) => (luck.chance(0.5) ? { killBefore: request } : { killAfter: request })],
}

/** Draws one send's fault, and counts it in `tally`. */
export function drawFault(luck: Dice, tally: (what: string) => void): Fault {
  let roll = luck.uniform()
  for (const [name, [share, fault]] of Object.entries(FAULTS)) {
    if ((roll -= share) >= 0) continue
    tally(name)
    return fault(1 + Math.floor(luck.uniform() * MAX_REQUESTS), luck)
  }
  return { delay: luck.duration([80, 0.8]), replyDelay: luck.duration([80, 0.8]) }
}
