import { deduped } from './scripted-server'
import { READ, REPEATABLE, TOKEN, always, ending, pass, phone, relaunch, run, runUnder, start, times } from './world'
import { functions, orders, sleep, useWorld } from './world'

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
async function rescueTime(data = {}) {
  phone.script('lose-request')
  const call = start('read', data, READ)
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
  const call = start('order', {}, TOKEN)
  await ending(call)
  expect(call.end).toMatchObject({ attempts: 2, result: { order: 1 } })
  expect(call.took).toBeLessThan(1000)
})

test('once the link has lost a send, a first order is copied at once, and a later one is not', async () => {
  await train(300, 6)
  await rescueTime()
  expect(await runUnder({ replyDelay: 300 }, 'order', { item: 1 }, TOKEN)).toMatchObject({ attempts: 2 })
  await pass(1000)
  expect(await runUnder({ replyDelay: 300 }, 'order', { item: 2 }, TOKEN)).toMatchObject({ attempts: 1 })
  expect(orders).toHaveLength(2)
})

test('an order whose copies a long tunnel has swallowed still hears the SDK’s own resend', async () => {
  await run('order', { item: 1 }, TOKEN)
  always('lose-request')
  const call = start('order', { item: 2 }, TOKEN)
  await pass(25_000)
  always('ok')
  expect(await ending(call)).toMatchObject({ result: { order: 2 }, attempts: 6 })
})

test('a copy that meets its twin in progress waits for the twin’s answer before it asks again', async () => {
  functions.order = deduped(() => sleep(1050).then(() => ({ status: 'done', result: 'paid' })))
  expect(await run('order', {}, TOKEN)).toMatchObject({ result: 'paid', attempts: 2 })
})

test('what the link has taught serves a route never seen before', async () => {
  const unlearned = await rescueTime({ action: 'first' })
  phone.storage.clear()
  relaunch()
  await train(80, 10)
  const onFastLink = await rescueTime({ action: 'second' })
  expect(onFastLink).toBeLessThan(unlearned)
  expect(await rescueTime({ action: 'third' })).toBeLessThan(0.9 * onFastLink)
})

test('when the phone says that its link is weak, a slow route is copied at once, until calm calls outweigh that', async () => {
  const report = () => train(1000, 1, { action: 'report' })
  await train(100)
  await report()
  await train(100)
  const call = start('read', {}, { ...READ, onState() {} })
  phone.setWeak(true)
  await ending(call)
  phone.setWeak(false)
  expect(await report()).toBe(2)
  await train(100, 30)
  expect(await report()).toBe(1)
})

test('a call that is stuck in a tunnel is sent again as soon as a later one gets through', async () => {
  await train(80)
  always('lose-request')
  const stuck = start('read', {}, READ)
  await pass(2900)
  await runUnder('ok', 'other', {}, READ)
  await ending(stuck)
  expect(stuck.took).toBe(2900)
})

test('calls whose copies have used up the budget in a tunnel are still sent once a later one gets through', async () => {
  await train(80)
  always('lose-request')
  const stuck = Array.from({ length: 10 }, (_, id) => start('read', { id }, READ))
  await pass(5000)
  await runUnder('ok', 'other', {}, READ)
  await pass(100)
  expect(stuck.filter(({ end }) => end?.result)).toHaveLength(10)
})

test('what was learned is stored without the values of a call’s data', async () => {
  await train(80, 2, { type: '13800138000' })
  expect(phone.storage.has('dbs:pace2')).toBe(true)
  expect([...phone.storage].join()).not.toContain('13800138000')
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

describe.each(['dbs:pace1', 'dbs:pace2'])('a corrupt %s does no harm', (key) => {
  test.each([
    '"text"',
    '[null]',
    '[[0,0,"wide",1e9],[["prod,read,,,,,,",[1,1e9]]]]',
    '{"link":{"trouble":"many"},"routes":7}',
    '{"link":{"trouble":0,"credit":0,"spread":0,"typical":-1},"routes":{"x":null}}',
  ])('%s', async (text) => {
    phone.storage.set(key, text)
    const wait = await rescueTime()
    expect(wait).toBeGreaterThan(250)
    expect(wait).toBeLessThan(2000)
  })
})
