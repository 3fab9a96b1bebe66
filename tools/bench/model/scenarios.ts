import type { Spread } from './random'

/** Spells of trouble that begin `apart` ms after the last one on average. */
export interface Spells {
  apart: number
  last: Spread
}

export interface Operation {
  name: string
  /** Sent with every call, as a routed function's `action` is. */
  data?: object
  /** Its part of all calls. With 0, it is made once, at the end of each visit. */
  share: number
  work: Spread
  isWrite?: boolean
}

export interface Scenario {
  operations: Operation[]
  /** One way. */
  latency: Spread
  /** The part of all calls that wait for a new instance. */
  cold: number
  /** The chance that a request is lost, and likewise a reply. */
  loss?: number
  /** The chance of a passing platform error. */
  errors?: number
  /** Everything on the link is lost, and the phone does not notice. */
  blackouts?: Spells
  /** Everything on the link is held, and arrives when the spell ends. */
  stalls?: Spells
  /** The phone is offline and knows it. */
  offline?: Spells
  /** Every function takes `BUSY_FACTOR` times as long. */
  busy?: Spells
  /** The cloud fails every call. */
  down?: Spells
}

export const COLD_START: Spread = [1600, 0.35]
export const BUSY_FACTOR = 8

const operations: Operation[] = [
  { name: 'getProfile', share: 0.3, work: [40, 0.4] },
  { name: 'getFeed', share: 0.4, work: [140, 0.4] },
  { name: 'search', share: 0.2, work: [320, 0.45] },
  { name: 'getReport', share: 0.1, work: [800, 0.3] },
]

export const ORDER: Operation = { name: 'createOrder', share: 0, work: [250, 0.3], isWrite: true }

export const healthy: Scenario = { operations, latency: [55, 0.35], cold: 0.02 }
const weak: Scenario = { ...healthy, latency: [115, 0.55] }
export const coldStarts: Scenario = { ...healthy, cold: 0.07 }
export const lossy: Scenario = { ...weak, loss: 0.04, errors: 0.01 }
export const subway: Scenario = { ...weak, loss: 0.015, blackouts: { apart: 22_000, last: [1300, 0.6] } }

export const stalling: Scenario = { ...weak, stalls: { apart: 15_000, last: [900, 0.8] } }
export const offlineSpells: Scenario = { ...healthy, offline: { apart: 45_000, last: [7000, 0.5] } }
export const busyCloud: Scenario = { ...healthy, busy: { apart: 25_000, last: [25_000, 0.3] } }
export const failingCloud: Scenario = { ...healthy, down: { apart: 35_000, last: [15_000, 0.3] } }
export const slowFunction: Scenario = {
  ...healthy,
  operations: operations.with(3, { ...operations[3]!, work: [6000, 0.1] }),
}
