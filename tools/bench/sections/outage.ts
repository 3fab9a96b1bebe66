import { createClock } from '@sinonjs/fake-timers'
import { mean, quantile, sum } from 'simple-statistics'
import { createPhone, inlineCloud, type FaultDetails } from '../../../testing/phone'
import { launch, type ContenderName } from '../contenders'
import { drive, EPOCH, insist, sleep } from '../model/people'
import { dice } from '../model/random'
import { healthy } from '../model/scenarios'
import { atMost, slackOf, times, type Section, type Settings, type Table } from '../report'

// In seconds.
const FAILS_AT = 20
const [SHORT, LONG] = [5, 30]
const AFTERMATH = 15

const READING_TIME = 5000
const WORK = 200
/** The cloud has room for this many times its usual load, and refuses the rest. */
const HEADROOM = 2

const cloud = inlineCloud({ getFeed: () => ({}) })

async function crowd(contender: ContenderName, lasts: number, { quick, seed }: Settings) {
  const returnsAt = FAILS_AT + lasts
  const endsAt = returnsAt + AFTERMATH
  const phones = quick ? 200 : 1000
  const instances = Math.round((HEADROOM * phones * WORK) / READING_TIME)
  const clock = createClock(EPOCH)
  const seconds = () => (clock.now - EPOCH) / 1000
  const load = Array<number>(endsAt).fill(0)
  const recoveries: number[] = []
  let running = 0

  function admit(latency: number): FaultDetails {
    if (seconds() < endsAt) load[Math.floor(seconds())]!++
    if (seconds() >= FAILS_AT && seconds() < returnsAt) return { error: -501001, replyDelay: latency }
    if (running >= instances) return { error: -501004, replyDelay: latency }
    running++
    clock.setTimeout(() => running--, WORK)
    return { replyDelay: WORK + latency }
  }

  async function browse(person: number): Promise<void> {
    const [luck, link] = [dice(seed, 'crowd', person), dice(seed, 'link', person)]
    const phone = createPhone(cloud, { clock })
    phone.faults = () => admit(link.duration(healthy.latency) + link.duration(healthy.latency))
    const app = launch(contender, phone, luck.seed())
    for (let id = 0; ; id++) {
      await sleep(clock, luck.gap(READING_TIME))
      const askedAt = seconds()
      if (askedAt >= endsAt) return
      await insist(clock, () => app.read('getFeed', { id }, { timeout: 1000, firstDelay: 200, breaker: true }))
      if (askedAt < returnsAt && seconds() >= returnsAt) recoveries.push(seconds() - returnsAt)
    }
  }

  await drive(clock, Promise.all(Array.from({ length: phones }, (_, person) => browse(person))))
  const usual = mean(load.slice(FAILS_AT / 2, FAILS_AT))
  return {
    during: sum(load.slice(FAILS_AT, returnsAt)),
    peakAfter: Math.max(...load.slice(returnsAt)) / usual,
    half: quantile(recoveries, 0.5),
    most: quantile(recoveries, 0.99),
  }
}

/** Many phones against a cloud of limited capacity that fails for a while. */
export const outage: Section = async (settings) => {
  const rows: Table['rows'] = []
  async function run(label: string, contender: ContenderName, lasts: number) {
    const figures = await crowd(contender, lasts, settings)
    const { during, peakAfter, half, most } = figures
    rows.push([`${lasts} s, ${label}`, during, times(peakAfter), half.toFixed(1), most.toFixed(1)])
    return figures
  }

  const handWritten = await run('hand-written', 'hand-written', LONG)
  await run('TanStack Query', 'tanstack', LONG)
  const cockatiel = await run('cockatiel with its breaker', 'cockatiel', LONG)
  const ours = await run('wx-db-service', 'ours', LONG)
  await run('cockatiel with its breaker', 'cockatiel', SHORT)
  await run('wx-db-service', 'ours', SHORT)

  const slack = slackOf(settings)
  const head = ['Outage', 'Calls into it', 'Busiest second after, to usual', 'Half served, s', '99% served, s']
  return {
    tables: [{ id: 'outage', head, rows }],
    goals: [
      atMost("Load in the outage, to the hand-written wrapper's", ours.during / handWritten.during, 1 / 3 / slack),
      atMost('Busiest second after the outage, to the usual load', ours.peakAfter, HEADROOM / slack),
      atMost("Time until half are served, to cockatiel's", ours.half / cockatiel.half, 1 / slack),
    ],
  }
}
