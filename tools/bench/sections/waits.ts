import { geometricMean } from 'simple-statistics'
import { drawWaits, type Bar } from '../chart'
import { NEWCOMERS, play, REGULARS, type Crowd } from '../model/people'
import * as model from '../model/scenarios'
import { atLeast, atMost, slackOf, times, type Goal, type Report, type Section, type Settings } from '../report'

/**
 * A lead is the best peer's wait divided by ours. The bounds guard against regression: each lies a few percent beyond the
 * published figure, so another seed can pass one by luck.
 */
const forRegulars: [label: string, scenario: model.Scenario, leastLead: number, mostCalls: number][] = [
  ['Cold starts', model.coldStarts, 1.74, 1.2],
  ['Lossy link', model.lossy, 2.67, 1.27],
  ['Subway', model.subway, 1.45, 1.32],
  ['Healthy', model.healthy, 1.2, 1.08],
  ['Stalling link', model.stalling, 1.02, 1.17],
  ['Offline spells', model.offlineSpells, 0.94, 1.09],
  ['Busy cloud', model.busyCloud, 1.1, 1.25],
  ['A 6 s function', model.slowFunction, 0.98, 1.12],
  ['Failing cloud', model.failingCloud, 0.83, 1.08],
]
const forNewcomers: [label: string, scenario: model.Scenario, leastLeads: [number, number], mostCalls: number][] = [
  ['Cold starts', model.coldStarts, [1.56, 2.25], 1.17],
  ['Lossy link', model.lossy, [2.53, 2.65], 1.28],
  ['Subway', model.subway, [1.68, 1.15], 1.35],
  ['Healthy', model.healthy, [1.18, 1.6], 1.1],
]
/** The first rows of each table are those in which a copy can win. */
const WINNABLE = 3
const MOST_INTO_OUTAGE = 0.8

async function contest(scenario: model.Scenario, settings: Settings, crowd: Crowd) {
  const plain = await play({ contender: 'cockatiel' }, scenario, settings, crowd)
  const guarded = await play({ contender: 'cockatiel', breaker: true }, scenario, settings, crowd)
  const peers = {
    'Hand-written': await play({ contender: 'hand-written' }, scenario, settings, crowd),
    'TanStack Query': await play({ contender: 'tanstack' }, scenario, settings, crowd),
    cockatiel: guarded.readTail < plain.readTail ? guarded : plain,
  }
  const ours = await play({ contender: 'ours' }, scenario, settings, crowd)
  const best = (tail: 'readTail' | 'writeTail') =>
    Math.min(...[plain, guarded, ...Object.values(peers)].map((peer) => peer[tail]))
  return { all: Object.entries({ ...peers, 'wx-db-service': ours }), ours, best }
}

const meanOf = (leads: number[]) => `**${times(geometricMean(leads.slice(0, WINNABLE)))}**`
const MEAN = '**Geometric mean of these three**'

async function regulars(settings: Settings): Promise<Report> {
  const slack = slackOf(settings)
  const tails: (string | number)[][] = []
  const bills: string[][] = []
  const bars: Bar[] = []
  const goals: Goal[] = []
  const leads: number[] = []

  for (const [label, scenario, leastLead, mostCalls] of forRegulars) {
    const { all, ours, best } = await contest(scenario, settings, REGULARS)
    const lead = best('readTail') / ours.readTail
    leads.push(lead)
    tails.push([label, ...all.map(([, { readTail }]) => readTail), times(lead)])
    bills.push([label, ...all.map(([, { calls }]) => calls.toFixed(2))])
    bars.push(...all.map(([contender, { readTail }]) => ({ scenario: label, contender, seconds: readTail / 1000 })))
    goals.push(
      atLeast(`${label}, lead`, lead, leastLead * slack),
      atMost(`${label}, extra calls a read`, ours.calls - 1, (mostCalls - 1) / slack),
    )
    if (!scenario.down) continue
    bills.push(['…and into its outages', ...all.map(([, { intoOutage }]) => intoOutage.toFixed(2))])
    goals.push(atMost(`${label}, calls a read into the outage`, ours.intoOutage, MOST_INTO_OUTAGE))
  }

  tails.splice(WINNABLE, 0, [MEAN, '', '', '', '', meanOf(leads)])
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

async function newcomers(settings: Settings): Promise<Report> {
  const slack = slackOf(settings)
  const rows: (string | number)[][] = []
  const goals: Goal[] = []
  const [readLeads, orderLeads]: [number[], number[]] = [[], []]

  for (const [label, scenario, [leastForReads, leastForOrders], mostCalls] of forNewcomers) {
    const operations = [...scenario.operations, model.ORDER]
    const { ours, best } = await contest({ ...scenario, operations }, settings, NEWCOMERS)
    const [reads, orders] = [best('readTail') / ours.readTail, best('writeTail') / ours.writeTail]
    readLeads.push(reads)
    orderLeads.push(orders)
    rows.push([label, ours.readTail, times(reads), ours.writeTail, times(orders), ours.calls.toFixed(2)])
    goals.push(
      atLeast(`${label}, first visit, lead of reads`, reads, leastForReads * slack),
      atLeast(`${label}, first visit, lead of orders`, orders, leastForOrders * slack),
      atMost(`${label}, first visit, extra calls`, ours.calls - 1, (mostCalls - 1) / slack),
      atMost(`${label}, first visit, duplicate orders`, ours.duplicates, 0),
    )
  }

  rows.splice(WINNABLE, 0, [MEAN, '', meanOf(readLeads), '', meanOf(orderLeads), ''])
  const head = ['First visit', 'Slowest 5% of reads, ms', 'Lead', 'Of orders, ms', 'Lead', 'Calls for each']
  return { tables: [{ id: 'first-visit', head, rows }], goals }
}

/** The waits of people who come back, and of those who come once and order. */
export const waits: Section = async (settings) => {
  const [returning, first] = [await regulars(settings), await newcomers(settings)]
  return { ...returning, tables: [...returning.tables, ...first.tables], goals: [...returning.goals, ...first.goals] }
}
