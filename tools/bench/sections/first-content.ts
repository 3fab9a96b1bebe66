import { createClock } from '@sinonjs/fake-timers'
import { quantile } from 'simple-statistics'
import { createPhone, inlineCloud } from '../../../testing/phone'
import { launchClient } from '../client'
import { connect } from '../model/network'
import { drive, EPOCH, insist } from '../model/people'
import { healthy, lossy, type Scenario } from '../model/scenarios'
import { atMost, figure, type Goal, type Section, type Table } from '../report'

const cloud = inlineCloud({
  getFeed: () => ({ rows: Array.from({ length: 20 }, (_, id) => ({ id, title: '今日推荐' })) }),
})

/** Opens a page on a second launch, and returns how long it stayed empty. With no scenario the phone is offline. */
async function emptyFor(cache: boolean, scenario: Scenario | undefined, seed: string): Promise<number> {
  const clock = createClock(EPOCH)
  const phone = createPhone(cloud, { clock })
  const joinNetwork = (network: Scenario, visit: string) => connect(phone, clock, network, `${seed}/${visit}`)

  joinNetwork(healthy, 'first')
  await drive(clock, launchClient(phone).dbRequest('getFeed', { id: 0 }, { idempotent: 'read', cache }))
  phone.hide()
  await clock.tickAsync(3_600_000)
  phone.relaunch()

  if (scenario) joinNetwork(scenario, 'second')
  else phone.setOnline(false)
  const { dbRequest } = launchClient(phone)
  const opened = clock.now
  let painted = Infinity
  const onState = ({ result }: { result?: unknown }) => void (result && (painted = Math.min(painted, clock.now)))
  await drive(
    clock,
    insist(clock, () => dbRequest('getFeed', { id: 0 }, { idempotent: 'read', cache, onState })),
  )
  return painted - opened
}

export const firstContent: Section = async ({ quick, seed }) => {
  const rows: Table['rows'] = []
  const goals: Goal[] = []

  for (const [label, scenario] of Object.entries({ Healthy: healthy, 'Lossy link': lossy, Offline: undefined })) {
    const sample = async (cache: boolean) => {
      const waits: number[] = []
      for (let n = 0; n < (quick ? 20 : 200); n++) waits.push(await emptyFor(cache, scenario, `${seed}/${n}`))
      return waits
    }
    const [uncached, cached] = [await sample(false), await sample(true)]
    const cell = (waits: number[], share: number) =>
      waits.includes(Infinity) ? 'never' : figure(quantile(waits, share))
    rows.push([label, cell(uncached, 0.5), cell(uncached, 0.95), cell(cached, 1)])
    goals.push(atMost(`${label}, longest wait with a warm cache`, Math.max(...cached), 0))
  }
  const head = ['First content, ms', 'No cache, median', 'No cache, 95th percentile', 'Warm cache, longest']
  return { tables: [{ id: 'first-content', head, rows }], goals }
}
