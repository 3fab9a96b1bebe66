import { READ, REPEATABLE, TOKEN, always, ending, pass, phone, relaunch, run, runUnder, start, times } from './world'
import { useWorld } from './world'

useWorld()

/** Makes `count` reads that each take `ms`, and returns how many sends they needed. */
async function train(ms, count = 20, data = {}) {
  const before = phone.sends.length
  for (let index = 0; index < count; index++) {
    await runUnder({ replyDelay: ms }, 'read', data, READ)
    await pass(3000)
  }
  return phone.sends.length - before
}

/** How long a read takes to get over a lost request. */
async function rescueTime() {
  phone.script('lose-request')
  const call = start('read', {}, READ)
  await ending(call)
  return call.took
}

test('a copy goes out after hedgeAfter, and the first answer wins', async () => {
  phone.script({ delay: 5000 })
  const call = start('read', {}, { ...READ, hedgeAfter: 300 })
  await ending(call)
  expect(call).toMatchObject({ took: 300, end: { attempts: 2, result: { run: 1 } } })
})

test.each([
  ['read', { ...READ, hedgeAfter: false }],
  ['read', { ...READ, hedgeAfter: 100, maxRetries: 0 }],
  ['save', { ...REPEATABLE, hedgeAfter: 100 }],
])('%s with %o is not hedged', async (name, options) => {
  expect(await runUnder({ replyDelay: 5000 }, name, {}, options)).toMatchObject({ attempts: 1 })
})

test('a phone’s first token write is hedged', async () => {
  phone.script('lose-request')
  const call = start('order', {}, { ...TOKEN, hedgeAfter: 100 })
  await ending(call)
  expect(call).toMatchObject({ took: 100, end: { result: { order: 1 } } })
})

test('hedges stop at five extra sends', async () => {
  await runUnder('lose-request', 'read', {}, { ...READ, hedgeAfter: 100, timeout: 1000 })
  expect(times()).toEqual([0, 100, 200, 300, 400, 500])
})

test('a fast function is hedged sooner than one never seen, and that is kept across launches', async () => {
  const unlearned = await rescueTime()
  await train(80)
  expect(await rescueTime()).toBeLessThan(unlearned / 2)
  relaunch()
  expect(await rescueTime()).toBeLessThan(unlearned / 2)
})

test.each([80, 6000])('a function that steadily takes %d ms is soon left unhedged', async (ms) => {
  await train(ms, 10)
  expect(await train(ms)).toBeLessThanOrEqual(21)
})

test.each(['action', 'type', '$url'])('a slow route, named by %s, is learned apart from a fast one', async (field) => {
  let sends = 0
  for (let round = 0; round < 20; round++) {
    await train(80, 4, { [field]: 'list' })
    const slow = await train(2500, 1, { [field]: 'report' })
    if (round >= 10) sends += slow
  }
  expect(sends).toBeLessThanOrEqual(11)
})

test('answers that the SDK’s own resend rescued teach nothing', async () => {
  await train(80)
  for (let index = 0; index < 5; index++) {
    phone.script('lose-request')
    await run('read', {}, { ...READ, hedgeAfter: false, timeout: 20_000 })
  }
  expect(await rescueTime()).toBeLessThan(500)
})

test('an uncached read touches no synchronous storage, even when it is hedged or retried', async () => {
  const touched = Object.keys(phone.wx).filter((name) => /Storage.*Sync/.test(name))
  const spies = touched.map((name) => jest.spyOn(phone.wx, name))
  phone.script('lose-request', 'unavailable')
  await train(80, 3)
  expect(spies.length).toBeGreaterThan(2)
  expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([])
})

test.each(['"text"', '{"routes":7}', '[null]', '{"routes":[["x",null]],"rescued":"many"}'])(
  'a corrupt record of what was learned, %s, does no harm',
  async (text) => {
    await train(80, 2)
    for (const key of phone.storage.keys()) phone.storage.set(key, text)
    relaunch()
    always('ok')
    expect(await rescueTime()).toBeLessThan(5000)
  },
)
