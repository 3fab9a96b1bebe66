import { performance } from 'node:perf_hooks'
import timers from 'node:timers'
import promises from 'node:timers/promises'

// Taken now, since a test may install fake timers on these very modules while the cloud runs.
export const { setTimeout, clearTimeout, setInterval, clearInterval } = timers
export const sleep = promises.setTimeout
export const elapsed = performance.now.bind(performance)
