import { createClock } from '@sinonjs/fake-timers'
import fc from 'fast-check'
import set from 'lodash/set'
import { createPhone, createRealm, inlineCloud } from 'wx-db-service/testing'

// For a longer search: STORIES=20000 SEED=7 npx jest test/live/property --testTimeout 3000000
const { STORIES = 150, SEED = 1 } = process.env

export const holdsFor = (story, play) =>
  fc.assert(fc.asyncProperty(story, play), { seed: Number(SEED), numRuns: Number(STORIES), includeErrorInReport: true })

/** A list of steps. `kinds` gives each kind's weight and its fields. */
export function stepsOf(kinds: Record<string, [number, object?]>) {
  const wait = fc.constantFrom(0, 0, 0, 30, 150, 150, 700, 3000, 20_000)
  const steps = Object.entries(kinds).map(([kind, [weight, fields]]) => ({
    weight,
    arbitrary: fc.record({ kind: fc.constant(kind), wait, ...fields }),
  }))
  return fc.array(fc.oneof(...steps), { maxLength: 25, size: 'max' })
}

const delay = fc.constantFrom(10, 10, 100, 600, 2500, 17_000)
const slow = fc.record({ delay, replyDelay: delay })
export const faultsOf = (...more) =>
  fc.array(fc.oneof(slow, slow, fc.constantFrom('unavailable', 'lose-request', 'lose-reply', ...more)), {
    maxLength: 40,
    size: 'max',
  })

/** The built client on a phone, with pages that draw nothing, so that thousands of them are quick. */
export function createStage(functions, faults) {
  const clock = createClock(Date.UTC(2026, 0, 1))
  const phone = createPhone(inlineCloud(functions), { clock })
  const weather = [...faults]
  const logged = []
  let pages = []
  phone.faults = () => weather.shift() ?? { delay: 10, replyDelay: 10 }

  const stage = {
    phone,
    db: undefined,
    pass: (ms) => clock.tickAsync(ms),
    launch() {
      if (stage.db) phone.relaunch()
      pages = []
      const globals = { Behavior: (behavior) => behavior, console: { warn() {}, error: (error) => logged.push(error) } }
      stage.db = createRealm(phone, { globals }).load(require.resolve('wx-db-service'))
    },
    /** `onFrame` gets the page's data after each `setData`. */
    open(onFrame) {
      const { methods, pageLifetimes, lifetimes } = stage.db.requestBehavior()
      const page = { data: {}, ...methods, ...pageLifetimes, ...lifetimes }
      page.setData = (patch) => {
        for (const [path, value] of Object.entries(JSON.parse(JSON.stringify(patch)))) set(page.data, path, value)
        onFrame(page.data)
      }
      pages.push(page)
      return page
    },
    /** Ends every fault, lets all that is under way end, and holds that nothing more is then billed. */
    async calm() {
      weather.length = 0
      phone.setOnline(true)
      await stage.pass(120_000)
      phone.setOnline(false)
      phone.setOnline(true)
      for (const page of pages) page.show()
      await stage.pass(120_000)
      const billed = phone.sends.length
      await stage.pass(600_000)
      expect(phone.sends.slice(billed)).toEqual([])
    },
    async close() {
      for (const page of pages) page.detached()
      await stage.pass(0)
      expect([logged, phone.timerCount(), phone.listenerCount()]).toEqual([[], 0, 0])
    },
  }
  stage.launch()
  return stage
}
