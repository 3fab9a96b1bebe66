import { CRASH, READ, REPEATABLE, TOKEN, always, ending, functions, pass, phone } from './world'
import { run, runUnder, saves, sleep, start, times, useWorld, watchEvents } from './world'

useWorld()

const UNHEDGED = { ...READ, hedgeAfter: false }

describe('a plain write', () => {
  test.each(['unavailable', 'lose-reply', 'lose-request', { disconnect: true }, CRASH])(
    'is not sent again after %j, whatever its options say',
    async (fault) => {
      const options = { retryOn: () => true, maxRetries: 5, hedgeAfter: 10, timeout: 1000 }
      expect(await runUnder(fault, 'save', {}, options)).toMatchObject({ outcome: 'unknown', attempts: 1 })
      expect(phone.sends).toHaveLength(1)
    },
  )

  test('is sent again when it certainly never ran', async () => {
    phone.script('throttled')
    expect(await run('save')).toMatchObject({ result: { saved: 1 }, attempts: 2 })
  })

  test('is not-applied when no send ran', async () => {
    expect(await runUnder('throttled', 'save')).toMatchObject({ code: 'UNAVAILABLE', outcome: 'not-applied' })
  })

  test('is not sent again when the SDK’s own resend was the one refused', async () => {
    phone.script({ disconnect: true, ran: true })
    expect(await runUnder('throttled', 'save')).toMatchObject({ outcome: 'unknown', attempts: 1 })
    expect(saves).toHaveLength(1)
  })
})

describe.each([
  ['save', REPEATABLE],
  ['read', READ],
  ['order', TOKEN],
])('%s with %o', (name, options) => {
  test.each(['unavailable', 'lose-reply', 'lose-request'])('gets its answer after %s', async (fault) => {
    phone.script(fault)
    expect(await run(name, {}, options)).toMatchObject({ attempts: 2, stale: false })
  })

  test.each([-504002, -501023, -501003])('is not retried after %d', async (error) => {
    expect(await runUnder({ error }, name, {}, options)).toMatchObject({ errCode: error, attempts: 1 })
  })

  test('stays unknown when a send that may have run is followed by a refusal', async () => {
    phone.script({ error: -501001, ran: true }, { error: -501023 })
    expect(await run(name, {}, options)).toMatchObject({ code: 'PERMISSION', outcome: 'unknown' })
  })
})

test('at most three retries follow failures by default', async () => {
  expect(await runUnder({ disconnect: true }, 'read', {}, UNHEDGED)).toMatchObject({ code: 'NETWORK', attempts: 4 })
})

test.each([0, 1, 5])('maxRetries %d bounds the extra sends', async (maxRetries) => {
  const error = await runUnder({ disconnect: true }, 'read', {}, { ...READ, maxRetries, baseDelay: 10 })
  expect(error.attempts).toBe(maxRetries + 1)
})

test('retryOn sees each failure, and chooses', async () => {
  const retryOn = jest.fn(({ code }) => code === 'FUNCTION_ERROR')
  phone.script(CRASH, 'unavailable')
  expect(await run('read', {}, { ...READ, retryOn })).toMatchObject({ code: 'UNAVAILABLE', attempts: 2 })
  expect(retryOn.mock.calls.map(([{ attempts }]) => attempts)).toEqual([1, 2])
})

test('waits grow from baseDelay to maxDelay, and are still jittered there', async () => {
  const events = watchEvents()
  await runUnder({ disconnect: true }, 'read', {}, { ...UNHEDGED, baseDelay: 100, maxDelay: 400, maxRetries: 6 })
  const waits = events.of('delay').slice(0, 6)
  waits.forEach((wait, index) => expect(wait).toBeLessThanOrEqual(Math.min(400, 100 * 2 ** index)))
  expect(Math.max(...waits)).toBeGreaterThan(200)
  expect(new Set(waits.slice(2)).size).toBeGreaterThan(2)
  expect(times().at(-1)).toBe(waits.reduce((sum, wait) => sum + wait))
})

describe('time', () => {
  test.each([
    ['save', {}, 10_000],
    ['save', { timeout: 20_000 }, 20_000],
    ['read', { ...READ, timeout: 2000, maxRetries: 0 }, 2000],
    ['save', REPEATABLE, 15_000],
    ['read', { ...READ, deadline: 3000 }, 3000],
    ['order', TOKEN, 35_000],
  ])('in silence, %s with %o ends after %d ms', async (name, options, took) => {
    always('lose-request')
    const call = start(name, {}, options)
    expect(await ending(call)).toMatchObject({ code: 'TIMEOUT', outcome: 'unknown' })
    expect(call.took).toBe(took)
  })

  test('an attempt that timed out still wins if it answers first', async () => {
    phone.script({ replyDelay: 1800 }, 'lose-request')
    const call = start('save', {}, { ...REPEATABLE, timeout: 1000, baseDelay: 100 })
    await ending(call)
    expect(call).toMatchObject({ took: 1800, end: { result: { saved: 1 }, attempts: 2 } })
  })

  test('a copy’s transient failure does not end a call whose first send may still answer', async () => {
    phone.script({ replyDelay: 2000 }, 'unavailable')
    expect(await run('read', {}, { ...READ, hedgeAfter: 100, maxRetries: 1 })).toMatchObject({ result: { run: 1 } })
  })

  test('nothing is sent after the deadline, and a late failure is swallowed', async () => {
    always({ error: -501001, replyDelay: 700 })
    await run('read', {}, { ...READ, deadline: 1200 })
    await pass(20_000)
    expect(times().at(-1)).toBeLessThan(1200)
  })

  test.each([2 ** 31, Infinity])('a timeout of %d does not fire at once', async (timeout) => {
    functions.save = () => sleep(20_000).then(() => 'done')
    expect(await run('save', {}, { timeout })).toMatchObject({ result: 'done' })
  })
})
