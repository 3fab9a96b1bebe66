import { deduped } from './scripted-server'
import { CACHE, CRASH, READ, TOKEN, always, db, ending, functions, pass, phone, run } from './world'
import { runUnder, sleep, start, useWorld, watchEvents } from './world'

useWorld()

let events
beforeEach(() => void (events = watchEvents()))
const breakerChanges = () => events.of('type').filter((type) => type.startsWith('breaker'))

/** Fails reads until the breaker opens. The cloud then stays down. */
async function openBreaker() {
  always('unavailable')
  for (let id = 0; id < 20 && !breakerChanges().length; id++) await run('other', { id }, { ...READ, maxRetries: 0 })
  expect(breakerChanges()).toEqual(['breaker-open'])
  phone.sends.length = 0
}

describe('the budget', () => {
  test.each([{ disconnect: true }, 'lose-request'])('bounds the extra sends of many calls under %j', async (fault) => {
    always(fault)
    for (let id = 0; id < 100; id++) start('read', { id }, READ)
    await pass(15_000)
    expect(phone.sends.length).toBeGreaterThan(100)
    expect(phone.sends.length).toBeLessThanOrEqual(130)
  })

  test('never holds back a first send, and comes back with time', async () => {
    always({ disconnect: true })
    for (let id = 0; id < 50; id++) start('read', { id }, READ)
    await pass(15_000)
    expect(await runUnder('ok', 'save')).toMatchObject({ attempts: 1 })
    await pass(120_000)
    phone.script('unavailable', 'lose-request')
    expect(await run('read', {}, READ)).toMatchObject({ attempts: 3, stale: false })
  })

  test('lets one screen’s calls all recover from a blip', async () => {
    phone.script(...Array(5).fill('unavailable'))
    const calls = [1, 2, 3, 4, 5].map((id) => start('read', { id }, READ))
    await pass(3000)
    expect(calls.map(({ end }) => end?.result?.id)).toEqual([1, 2, 3, 4, 5])
  })
})

describe('the breaker', () => {
  test.each([CRASH, { error: -501023 }, { disconnect: true }, 'lose-request'])('never opens on %j', async (fault) => {
    for (let id = 0; id < 20; id++) await runUnder(fault, 'read', { id }, READ)
    expect(breakerChanges()).toEqual([])
  })

  test('does not open on failures between successes', async () => {
    for (let id = 0; id < 20; id++) {
      phone.script('unavailable')
      await run('read', { id }, READ)
    }
    expect(breakerChanges()).toEqual([])
  })

  test.each([
    ['save', {}],
    ['order', TOKEN],
  ])('while open, lets the first send of %s through', async (name, options) => {
    await openBreaker()
    expect(await runUnder('ok', name, {}, options)).toMatchObject({ attempts: 1, stale: false })
  })

  test('while open, answers a read from the cache at once', async () => {
    await run('read', {}, CACHE)
    await openBreaker()
    const call = start('read', {}, CACHE)
    await pass()
    expect(call.end).toMatchObject({ stale: true, result: { run: 1 }, error: { code: 'CIRCUIT_OPEN' } })
  })

  test('while open, lets only probes out, and ends waiting reads by their deadline', async () => {
    await openBreaker()
    for (let id = 0; id < 30; id++) start('read', { id }, READ)
    await pass(15_000)
    expect(phone.sends.length).toBeGreaterThan(0)
    expect(phone.sends.length).toBeLessThan(15)
  })

  test('closes on a probe’s answer, and the reads that waited go out', async () => {
    await openBreaker()
    always('ok')
    const calls = [1, 2, 3, 4, 5].map((id) => start('read', { id }, READ))
    await pass(14_000)
    expect(calls.map(({ end }) => end?.result?.id)).toEqual([1, 2, 3, 4, 5])
    expect(breakerChanges()).toEqual(['breaker-open', 'breaker-close'])
  })

  test('takes a write as its probe', async () => {
    await openBreaker()
    await pass(60_000)
    expect(await runUnder('ok', 'save')).toMatchObject({ result: { saved: 1 } })
  })

  test('is kept apart for each environment and each client', async () => {
    await openBreaker()
    expect(await runUnder('ok', 'save', {}, { env: 'second' })).toMatchObject({ result: { saved: 1 } })
    expect(await db.createClient().dbRequest('save')).toMatchObject({ result: { saved: 2 } })
  })
})

test('asking about a write in progress counts against neither maxRetries, the budget nor the breaker', async () => {
  functions.order = deduped(() => sleep(30_000).then(() => ({ status: 'done', result: 'paid' })))
  phone.script({ lose: 'reply' })
  const call = start('order', {}, { ...TOKEN, maxRetries: 1, timeout: 1000 })
  await pass(25_000)
  phone.script('unavailable')
  expect(await run('read', {}, { ...READ, deadline: 1000 })).toMatchObject({ attempts: 2, stale: false })
  expect(await ending(call)).toMatchObject({ result: 'paid' })
  expect(call.end.attempts).toBeGreaterThan(6)
  expect(breakerChanges()).toEqual([])
})
