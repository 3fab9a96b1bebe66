import type { Clock } from '@sinonjs/fake-timers'
import { isMatch } from 'lodash'
import type { FaultDetails, Phone, Send } from '../../../testing/phone'
import { dice } from './random'
import { BUSY_FACTOR, COLD_START, type Scenario, type Spells } from './scenarios'

/** Longer than any visit. */
const HORIZON = 10 * 60_000
/** The system reports a restored connection this much later. */
const NOTICE = 250
const UNAVAILABLE = -501001

type Spell = { from: number; to: number }

export interface Tally {
  /** Calls made while online, by the index of their operation. */
  calls: number[]
  /** Those that reached a failing cloud. */
  intoOutage: number
}

export const newTally = ({ operations }: Scenario): Tally => ({ calls: operations.map(() => 0), intoOutage: 0 })

function lay(spells: Spells | undefined, start: number, seed: string): Spell[] {
  const luck = dice(seed)
  const laid: Spell[] = []
  for (let to = start; spells && to < start + HORIZON;) {
    const from = to + luck.gap(spells.apart)
    to = from + luck.duration(spells.last)
    laid.push({ from, to })
  }
  return laid
}

const during = (spells: Spell[], time: number) => spells.find(({ from, to }) => from <= time && time < to)

/** Puts `phone` on the scenario's network for one visit. Sends with the same `id` in their data are for one need. */
export function connect(phone: Phone, clock: Clock, scenario: Scenario, seed: string, tally = newTally(scenario)) {
  const spellsOf = (kind: 'blackouts' | 'stalls' | 'offline' | 'busy' | 'down') =>
    lay(scenario[kind], clock.now, `${seed}/${kind}`)
  const [blackouts, stalls, busy, down] = [
    spellsOf('blackouts'),
    spellsOf('stalls'),
    spellsOf('busy'),
    spellsOf('down'),
  ]
  const offline = spellsOf('offline')
  const sendsById = new Map<number, Send[]>()

  for (const { from, to } of offline) {
    clock.setTimeout(() => phone.setOnline(false), from - clock.now)
    clock.setTimeout(() => phone.setOnline(true, { silent: true }), to - clock.now)
    clock.setTimeout(() => during(offline, clock.now) ?? phone.setOnline(true), to + NOTICE - clock.now)
  }

  phone.faults = (send): FaultDetails => {
    const id = send.data.id as number
    const operation = scenario.operations.find(({ name, data = {} }) => name === send.name && isMatch(send.data, data))!
    if (!send.resends) sendsById.set(id, [...(sendsById.get(id) ?? []), send])
    if (!send.resends && !during(offline, clock.now)) tally.calls[scenario.operations.indexOf(operation)]!++

    // The n-th send for a given need has the same luck whoever makes it.
    const luck = dice(seed, id, sendsById.get(id)!.indexOf(send), send.resends)
    const cross = (time: number) => {
      const lost = luck.chance(scenario.loss) || during(blackouts, time)
      return { lost, arrives: (during(stalls, time)?.to ?? time) + luck.duration(scenario.latency) }
    }

    const request = cross(clock.now)
    if (request.lost) return { lose: 'request' }
    const inOutage = during(down, request.arrives)
    if (inOutage) tally.intoOutage++
    const failed = luck.chance(scenario.errors) || inOutage
    const boot = luck.chance(scenario.cold) ? luck.duration(COLD_START) : 0
    const work = luck.duration(operation.work) * (during(busy, request.arrives) ? BUSY_FACTOR : 1)
    const reply = cross(request.arrives + (failed ? 0 : boot + work))
    const starts = request.arrives + (failed ? 0 : boot)
    return {
      delay: starts - clock.now,
      replyDelay: reply.arrives - starts,
      lose: reply.lost ? 'reply' : undefined,
      error: failed ? UNAVAILABLE : undefined,
    }
  }
  return tally
}
