import { geometricMean } from 'simple-statistics'
import { drawWaits, type Bar } from '../chart'
import { play } from '../model/people'
import { healthy, scenarios, type Aim } from '../model/scenarios'
import { atLeast, atMost, slackOf, times, type Goal, type Section, type Table } from '../report'

/** The best peer's wait divided by ours. */
const LEAST_LEAD: Record<Aim, number> = { faster: 1.5, harmless: 0.95, gentle: 0.85 }
const LEAST_MEAN_LEAD = 2
const MOST_CALLS = { healthy: 1.06, otherwise: 1.3, intoOutage: 0.8 }

export const waits: Section = async (settings) => {
  const slack = slackOf(settings)
  const tails: Table['rows'] = []
  const bills: Table['rows'] = []
  const bars: Bar[] = []
  const goals: Goal[] = []
  const leads: number[] = []

  for (const [label, aim, scenario] of scenarios) {
    const plain = await play({ contender: 'cockatiel' }, scenario, settings)
    const guarded = await play({ contender: 'cockatiel', breaker: true }, scenario, settings)
    const peers = {
      'Hand-written': await play({ contender: 'hand-written' }, scenario, settings),
      'TanStack Query': await play({ contender: 'tanstack' }, scenario, settings),
      cockatiel: guarded.tail < plain.tail ? guarded : plain,
    }
    const ours = await play({ contender: 'ours' }, scenario, settings)
    const all = Object.entries({ ...peers, 'wx-db-service': ours })
    const lead = Math.min(...Object.values(peers).map(({ tail }) => tail)) / ours.tail

    tails.push([label, ...all.map(([, { tail }]) => tail), times(lead)])
    bills.push([label, ...all.map(([, { calls }]) => calls.toFixed(2))])
    goals.push(
      atLeast(`${label}, lead`, lead, LEAST_LEAD[aim] * slack),
      atMost(`${label}, calls a read`, ours.calls, MOST_CALLS[scenario === healthy ? 'healthy' : 'otherwise']),
    )
    if (aim === 'gentle') {
      bills.push(['…and into its outages', ...all.map(([, { intoOutage }]) => intoOutage.toFixed(2))])
      goals.push(atMost(`${label}, calls a read into the outage`, ours.intoOutage, MOST_CALLS.intoOutage))
    }
    if (aim === 'faster') leads.push(lead)
    bars.push(...all.map(([contender, { tail }]) => ({ scenario: label, contender, seconds: tail / 1000 })))
  }

  const meanLead = geometricMean(leads)
  tails.splice(leads.length, 0, ['**Geometric mean of these three**', '', '', '', '', `**${times(meanLead)}**`])
  goals.push(atLeast('Mean lead where a copy can win', meanLead, LEAST_MEAN_LEAD * slack))
  const contenders = [...new Set(bars.map((bar) => bar.contender))]
  return {
    tables: [
      { id: 'tails', head: ['Slowest 5%, ms', ...contenders, 'Lead'], rows: tails },
      { id: 'bills', head: ['Calls a read', ...contenders], rows: bills },
    ],
    goals,
    images: { 'waits.svg': () => drawWaits(bars) },
  }
}
