import { createClock, type Clock } from '@sinonjs/fake-timers'
import { mean, quantile, sum } from 'simple-statistics'
import { createPhone, inlineCloud } from '../../../testing/phone'
import { launch, type ContenderName, type Tuning } from '../contenders'
import type { Settings } from '../report'
import { connect, newTally } from './network'
import { dice, type Dice } from './random'
import { COLD_START, type Operation, type Scenario } from './scenarios'
import { withReceipts } from './receipts'

/** Who visits. Each person's storage starts empty, and lasts from one visit to the next. */
export interface Crowd {
  people: number
  visits: number
  /** In each visit, apart from a last operation. */
  calls: number
}

export const REGULARS: Crowd = { people: 80, visits: 3, calls: 20 }
export const NEWCOMERS: Crowd = { people: 600, visits: 1, calls: 6 }

/** The mean time between two screens, and the chance that a screen makes one more call at once. */
const READING_TIME = 4000
const SAME_SCREEN = 0.25
const TAP_AGAIN_AFTER = 2000
const GIVE_UP_AFTER = 60_000
const DAY = 86_400_000

export const EPOCH = Date.UTC(2027, 0, 1)

export const sleep = (clock: Clock, ms: number) => new Promise<void>((resolve) => clock.setTimeout(() => resolve(), ms))

/** Runs the clock until `work` is done. */
export async function drive<Value>(clock: Clock, work: Promise<Value>): Promise<Value> {
  let done = false
  const finish = () => (done = true)
  work.then(finish, finish)
  for (await clock.tickAsync(0); !done; await clock.nextAsync())
    if (!clock.countTimers()) throw new Error('A call never settled.')
  return work
}

/** A person who is shown an error taps again. Returns how long they waited, and the answer if they got one. */
export async function insist(clock: Clock, call: () => Promise<unknown>) {
  const start = clock.now
  while (clock.now - start < GIVE_UP_AFTER) {
    try {
      return { answer: await call(), wait: Math.min(clock.now - start, GIVE_UP_AFTER) }
    } catch {
      await sleep(clock, TAP_AGAIN_AFTER)
    }
  }
  return { wait: GIVE_UP_AFTER }
}

/** What a team with perfect monitoring would set: half as much again as the true 99th percentile, faults aside. */
export function tune({ latency, cold }: Scenario, { name, work }: Operation): Tuning {
  const luck = dice('tuning', name)
  const samples = Array.from({ length: 5000 }, () => {
    const boot = luck.chance(cold) ? luck.duration(COLD_START) : 0
    return luck.duration(latency) + boot + luck.duration(work) + luck.duration(latency)
  })
  return { timeout: 1.5 * quantile(samples, 0.99), firstDelay: 200 }
}

function choose(operations: Operation[], luck: Dice): Operation {
  let rest = luck.uniform()
  return operations.find(({ share }) => (rest -= share) < 0) ?? operations[0]!
}

export interface Player {
  contender: ContenderName
  breaker?: boolean
}

/** The mean of the slowest 5%. */
function tailOf(waits: number[]): number {
  const slowest = [...waits].sort((a, b) => b - a).slice(0, Math.ceil(waits.length / 20))
  return slowest.length ? mean(slowest) : 0
}

/** Plays every person's visits. */
export async function play(player: Player, scenario: Scenario, { quick, seed }: Settings, crowd = REGULARS) {
  const { operations } = scenario
  const tunings = operations.map((operation) => ({ ...tune(scenario, operation), breaker: player.breaker }))
  const tally = newTally(scenario)
  const waits = operations.map((): number[] => [])
  let duplicates = 0

  async function visit(clock: Clock, storage: Map<string, string>, label: string): Promise<void> {
    const orders: number[] = []
    const place = withReceipts(clock, (data) => (orders.push(data.id), data))
    const functions = operations.map(({ name, isWrite }) => [name, isWrite ? place : (data: object) => data] as const)
    const phone = createPhone(inlineCloud(Object.fromEntries(functions)), { clock, storage })
    const luck = dice(label, 'person')
    const app = launch(player.contender, phone, luck.seed())
    const wanted = Array.from({ length: crowd.calls }, () => choose(operations, luck))
    wanted.push(...operations.filter(({ share }) => !share))
    connect(phone, clock, scenario, label, tally)

    let at = 0
    const needs = wanted.map(async (operation, id) => {
      const index = operations.indexOf(operation)
      const gap = !operation.share ? READING_TIME : luck.chance(SAME_SCREEN) ? 0 : luck.gap(READING_TIME)
      await sleep(clock, (at += gap))
      const send = operation.isWrite ? app.write : app.read
      const call = () => send(operation.name, { ...operation.data, id }, tunings[index]!)
      const { answer = { id }, wait } = await insist(clock, call)
      if ((answer as { id: number }).id !== id) throw new Error(`Call ${id} got another call's answer.`)
      waits[index]!.push(wait)
    })
    await drive(clock, Promise.all(needs))
    phone.hide()
    await clock.tickAsync(READING_TIME)
    duplicates += orders.length - new Set(orders).size
  }

  for (let person = 0; person < crowd.people / (quick ? 4 : 1); person++) {
    const storage = new Map<string, string>()
    for (let day = 0; day < crowd.visits; day++)
      await visit(createClock(EPOCH + day * DAY), storage, `${seed}/${person}/${day}`)
  }

  const needs = waits.flat().length
  return {
    readTail: tailOf(waits.filter((_, index) => !operations[index]!.isWrite).flat()),
    writeTail: tailOf(waits.filter((_, index) => operations[index]!.isWrite).flat()),
    /** These are per need. `calls` leaves out those that reached a failing cloud. */
    calls: (sum(tally.calls) - tally.intoOutage) / needs,
    intoOutage: tally.intoOutage / needs,
    duplicates: duplicates / needs,
    callsByOperation: tally.calls.map((count, index) => count / waits[index]!.length),
  }
}
