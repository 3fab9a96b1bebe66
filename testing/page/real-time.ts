import timers from 'node:timers'
import promises from 'node:timers/promises'

// Jest's fake timers leave these modules alone. Those of node:test replace their fields, so they are read on import.
export const { setImmediate } = timers
export const { setImmediate: nextTurn, setTimeout: sleep } = promises
