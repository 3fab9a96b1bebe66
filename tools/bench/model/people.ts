import { createClock, type Clock } from '@sinonjs/fake-timers'
import { mean, quantile } from 'simple-statistics'
import { createPhone, inlineCloud, type Phone, type PhoneCloud } from '../../../testing/phone'
import { launch, type ContenderName, type Tuning } from '../contenders'
import type { Settings } from '../report'
import { connect, type Tally } from './network'
import { dice, type Dice } from './random'
import { COLD_START, type Operation, type Scenario } from './scenarios'

const VISITS = 3
const CALLS_PER_VISIT = 20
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
function tune({ latency, cold }: Scenario, { name, work }: Operation): Tuning {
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
  /** Default: `'read'`. */
  kind?: 'read' | 'write'
  /** The cloud for one visit. Its answers carry the call's `id`. */
  cloud?(this: void, clock: Clock): PhoneCloud
}

/** Plays every person's visits. Storage starts empty, and lasts from one visit to the next. */
export async function play(player: Player, scenario: Scenario, { quick, seed }: Settings) {
  const { operations } = scenario
  const tunings = operations.map((operation) => ({ ...tune(scenario, operation), breaker: player.breaker }))
  const echo = inlineCloud(Object.fromEntries(operations.map(({ name }) => [name, (event: object) => event])))
  const tally: Tally = { calls: operations.map(() => 0), intoOutage: 0 }
  const waits = operations.map((): number[] => [])

  async function visit(phone: Phone, clock: Clock, label: string): Promise<void> {
    const luck = dice(label, 'person')
    const app = launch(player.contender, phone, luck.seed())
    const wanted = Array.from({ length: CALLS_PER_VISIT }, () => choose(operations, luck))
    connect(phone, clock, scenario, wanted, label, tally)

    let at = 0
    const needs = wanted.map(async (operation, id) => {
      const index = operations.indexOf(operation)
      await sleep(clock, (at += luck.chance(SAME_SCREEN) ? 0 : luck.gap(READING_TIME)))
      const call = () => app[player.kind ?? 'read'](operation.name, { ...operation.data, id }, tunings[index]!)
      const { answer = { id }, wait } = await insist(clock, call)
      if ((answer as { id: number }).id !== id) throw new Error(`Call ${id} got another call's answer.`)
      waits[index]!.push(wait)
    })
    await drive(clock, Promise.all(needs))
    phone.hide()
    await clock.tickAsync(READING_TIME)
  }

  for (let person = 0; person < (quick ? 20 : 80); person++) {
    const storage = new Map<string, string>()
    for (let day = 0; day < VISITS; day++) {
      const clock = createClock(EPOCH + day * DAY)
      const phone = createPhone(player.cloud?.(clock) ?? echo, { clock, storage })
      await visit(phone, clock, `${seed}/${person}/${day}`)
    }
  }

  const all = waits.flat().sort((a, b) => b - a)
  const calls = tally.calls.reduce((sum, count) => sum + count)
  return {
    needs: all.length,
    median: quantile(all, 0.5),
    /** The mean wait of the slowest 5%. */
    tail: mean(all.slice(0, Math.ceil(all.length / 20))),
    /** Per need, apart from those that reached a failing cloud. */
    calls: (calls - tally.intoOutage) / all.length,
    intoOutage: tally.intoOutage / all.length,
    callsByOperation: tally.calls.map((count, index) => count / waits[index]!.length),
  }
}
