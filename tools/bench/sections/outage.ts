import { createClock } from '@sinonjs/fake-timers'
import { mean, quantile, sum } from 'simple-statistics'
import { createPhone, inlineCloud, type FaultDetails } from '../../../testing/phone'
import { launch, type ContenderName } from '../contenders'
import { drive, EPOCH, insist, sleep } from '../model/people'
import { dice } from '../model/random'
import { healthy } from '../model/scenarios'
import { atMost, slackOf, times, type Section, type Settings } from '../report'

// In seconds.
const [FAILS_AT, RETURNS_AT, ENDS_AT] = [20, 50, 80]
const READING_TIME = 5000
const WORK = 200
/** The cloud has room for this many times its usual load, and refuses the rest. */
const HEADROOM = 2

const cloud = inlineCloud({ getFeed: () => ({}) })

async function crowd(contender: ContenderName, breaker: boolean, { quick, seed }: Settings) {
  const phones = quick ? 200 : 1000
  const instances = Math.round((HEADROOM * phones * WORK) / READING_TIME)
  const clock = createClock(EPOCH)
  const seconds = () => (clock.now - EPOCH) / 1000
  const load = Array<number>(ENDS_AT).fill(0)
  const recoveries: number[] = []
  let running = 0

  function admit(latency: number): FaultDetails {
    if (seconds() < ENDS_AT) load[Math.floor(seconds())]!++
    if (seconds() >= FAILS_AT && seconds() < RETURNS_AT) return { error: -501001, replyDelay: latency }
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
      if (askedAt >= ENDS_AT) return
      await insist(clock, () => app.read('getFeed', { id }, { timeout: 1000, firstDelay: 200, breaker }))
      if (askedAt < RETURNS_AT && seconds() >= RETURNS_AT) recoveries.push(seconds() - RETURNS_AT)
    }
  }

  await drive(clock, Promise.all(Array.from({ length: phones }, (_, person) => browse(person))))
  const usual = mean(load.slice(FAILS_AT / 2, FAILS_AT))
  return {
    during: sum(load.slice(FAILS_AT, RETURNS_AT)),
    peakAfter: Math.max(...load.slice(RETURNS_AT)) / usual,
    served: [quantile(recoveries, 0.5), quantile(recoveries, 0.99)],
  }
}

/** Many phones against a cloud of limited capacity that fails for 30 s. */
export const outage: Section = async (settings) => {
  const handWritten = await crowd('hand-written', false, settings)
  const ours = await crowd('ours', false, settings)
  const all = {
    'Hand-written': handWritten,
    'TanStack Query': await crowd('tanstack', false, settings),
    'cockatiel, with its breaker': await crowd('cockatiel', true, settings),
    'wx-db-service': ours,
  }
  const head = ['Library', 'Calls into the outage', 'Busiest second after, to usual', 'Half served, s', '99% served, s']
  const rows = Object.entries(all).map(([label, run]) => [
    label,
    run.during,
    times(run.peakAfter),
    ...run.served.map((time) => time.toFixed(1)),
  ])
  return {
    tables: [{ id: 'outage', head, rows }],
    goals: [
      atMost("Load in the outage, to the hand-written wrapper's", ours.during / handWritten.during, 1 / 3),
      atMost('Busiest second after the outage, to the usual load', ours.peakAfter, HEADROOM / slackOf(settings)),
    ],
  }
}
