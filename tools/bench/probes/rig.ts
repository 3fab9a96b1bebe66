import { median } from 'simple-statistics'
import { FIELD, WIRE_VERSION } from '../../../miniprogram/db-service/protocol/wire'
import { createPhone, inlineCloud, type Phone } from '../../../testing/phone'
import { createRealm, type Realm } from '../../../testing/realm'
import type { Client } from '../client'
import { CLIENT } from '../contenders'

/** Timers due within this many ms are a batch's own work, such as a deferred write to storage. */
const SOON = 5000

type Data = Record<string, unknown>
export type Answer = (data: Data) => unknown

/** This process's CPU time in ms, which other processes do not stretch. */
export function cpuTime(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

/** Starts an app on a phone whose cloud, storage and timers cost next to nothing, so that only its own work counts. */
export function rig<App extends { realm: Realm }>(
  start: (phone: Phone) => App,
  answer: Answer = () => ({ rows: [1, 2, 3] }),
) {
  const phone = createPhone(inlineCloud({}))
  const timers = new Map<number, { run: () => void; ms: number }>()
  const counts = { storedChars: 0, syncStorageCalls: 0 }
  let lastTimer = 0

  Object.assign(phone.timers, {
    setTimeout(run: () => void, ms = 0) {
      timers.set(++lastTimer, { run, ms })
      return lastTimer
    },
    clearTimeout: (id: number) => timers.delete(id),
  })

  function store(key: string, value: unknown): void {
    const json = JSON.stringify(value)
    counts.storedChars += json.length
    phone.storage.set(key, json)
  }
  const counted =
    (work: (key: string, value: unknown) => unknown) =>
    (key: string, value: unknown): unknown => {
      counts.syncStorageCalls++
      return work(key, value)
    }
  const ignore = () => {}
  Object.assign(phone.wx, {
    getStorageSync: counted(phone.wx.getStorageSync),
    setStorageSync: counted(store),
    setStorage: ({ key, data }: { key: string; data: unknown }) => store(key, data),
    getNetworkType: ignore,
    getRealtimeLogManager: () => ({ info: ignore, warn: ignore, error: ignore, addFilterMsg: ignore }),
  })
  for (const name of Object.keys(phone.wx)) if (/^(on|off)[A-Z]/.test(name)) Object.assign(phone.wx, { [name]: ignore })

  const app = start(phone)
  // Adopting another realm's promise would cost extra turns.
  const Own = app.realm.run<PromiseConstructor>('module.exports = Promise')
  const resultFor = (data: Data) =>
    data[FIELD] ? { [FIELD]: WIRE_VERSION, status: 'done', result: answer(data) } : answer(data)
  Object.assign(phone.wx.cloud, {
    callFunction: ({ data }: { data: Data }) => new Own((resolve) => resolve({ result: resultFor(data) })),
  })

  function runDueTimers(): void {
    for (const [id, { run, ms }] of [...timers]) if (ms <= SOON && timers.delete(id)) run()
  }

  /** Makes a batch that awaits `call` `count` times in a row, and gives the µs that each took. */
  function batch(count: number, call: (serial: number) => unknown): Batch {
    let serial = 0
    return async () => {
      const started = cpuTime()
      for (let n = 0; n < count; n++) await call(serial++)
      runDueTimers()
      return ((cpuTime() - started) * 1000) / count
    }
  }

  return { ...app, phone, counts, batch, runDueTimers }
}

export const clientRig = (answer?: Answer) =>
  rig((phone) => {
    const realm = createRealm(phone)
    return { realm, client: realm.load<Client>(CLIENT) }
  }, answer)

export type Batch = () => Promise<number>

/** Runs the batches in turn, round after round, so that a busy machine slows them all alike. */
export async function race(batches: Batch[], rounds: number) {
  const samples = batches.map((): number[] => [])
  for (let round = 0; round < rounds; round++)
    for (const [index, batch] of batches.entries()) samples[index]!.push(await batch())
  return {
    costs: samples.map((values) => median(values)),
    least: samples.map((values) => Math.min(...values)),
    ratio: (index: number, base: number) =>
      median(samples[index]!.map((value, round) => value / samples[base]![round]!)),
  }
}
