import {
  CACHE,
  CRASH,
  FRESH,
  READ,
  db,
  logged,
  pass,
  phone,
  recorder,
  run,
  runUnder,
  start,
  useWorld,
  watchEvents,
} from './world'

useWorld()

describe('onEvent', () => {
  test('gets each hedge, retry and ending, and never data or a result', async () => {
    const events = watchEvents()
    phone.script('lose-request', 'unavailable')
    await run('read', { phone: '13800000000' }, { ...READ, hedgeAfter: 200 })
    const { delay, callId } = events.seen[1]
    expect(events.seen).toEqual([
      { type: 'hedge', callId, name: 'read', attempt: 2, delay: 200, elapsed: 200 },
      { type: 'retry', callId, name: 'read', attempt: 3, delay, code: 'UNAVAILABLE', elapsed: 200 + delay },
      { type: 'success', callId, name: 'read', attempt: 3, elapsed: 200 + delay },
    ])
  })

  test('gets one ending for each caller', async () => {
    await run('read', {}, CACHE)
    const events = watchEvents()
    start('read', {}, CACHE)
    await runUnder(CRASH, 'read', {}, READ)
    await run('')
    expect(events.seen.map(({ type, code }) => `${type} ${code}`)).toEqual([
      'fallback FUNCTION_ERROR',
      'failure FUNCTION_ERROR',
      'failure INVALID',
    ])
  })

  test('that throws is logged, and harms no call', async () => {
    db.configure({ onEvent: () => JSON.parse('{') })
    phone.script('unavailable')
    expect(await run('read', {}, READ)).toMatchObject({ result: { run: 1 } })
    expect(logged).toHaveLength(2)
  })
})

test('onTrace gets each step of each call, under that call’s id', async () => {
  const trace = recorder()
  db.configure({ onTrace: trace })
  phone.script('unavailable')
  start('read', {}, READ)
  await run('read', {}, READ)
  const [first, second] = new Set(trace.of('callId'))
  const steps = (id) =>
    trace.seen.filter(({ callId }) => callId === id).map(({ type, attempt }) => `${type} ${attempt}`)
  expect(steps(first)).toEqual(['start 0', 'send 1', 'reply 1', 'send 2', 'retry 2', 'reply 2', 'success 2'])
  expect(steps(second)).toEqual(['start 0', 'join 1', 'success 2'])
  expect(trace.seen.find(({ type }) => type === 'join').joined).toBe(first)
})

describe('getStats', () => {
  test('counts calls, sends and failures for each function', async () => {
    phone.script('unavailable')
    await run('read', {}, FRESH)
    await run('read', {}, FRESH)
    await run('read', {}, FRESH)
    await runUnder(CRASH, 'save')
    db.getStats().save.failures.FUNCTION_ERROR = 9
    expect(db.getStats()).toMatchObject({
      read: { calls: 3, sends: 2, failures: {} },
      save: { calls: 1, sends: 1, failures: { FUNCTION_ERROR: 1 } },
    })
  })

  test('gives percentiles of the wait', async () => {
    for (let replyDelay = 100; replyDelay > 0; replyDelay--) await runUnder({ replyDelay }, 'save')
    expect(db.getStats().save).toMatchObject({ p50: 50, p95: 95, p99: 99 })
  })

  test('stays bounded when names are made from data', async () => {
    for (let id = 0; id < 1000; id++) await db.dbTask(`user/${id}`, () => id, READ)
    expect(Object.keys(db.getStats()).length).toBeLessThan(500)
  })
})

describe('realtimeLog', () => {
  beforeEach(() => db.configure({ onEvent: db.realtimeLog() }))

  test('writes trouble, and no plain success', async () => {
    await run('read')
    phone.script('unavailable', CRASH)
    await run('read', {}, READ)
    expect(phone.log).toMatchObject([
      { level: 'warn', args: [{ type: 'retry' }] },
      { level: 'error', args: [{ type: 'failure', name: 'read', code: 'FUNCTION_ERROR' }] },
    ])
  })

  test('keeps a page under 5 KB and 200 lines, and retries cannot crowd out a failure', async () => {
    for (let id = 0; id < 200; id++) {
      phone.script('unavailable')
      await run('read', { id }, READ)
    }
    for (let id = 0; id < 200; id++) await runUnder(CRASH, 'save')
    expect(JSON.stringify(phone.log.map(({ args }) => args)).length).toBeLessThan(5 * 1024)
    expect(phone.log.length).toBeLessThan(200)
    expect(phone.log.at(-1).level).toBe('error')
  })

  test('speaks again after a minute, in an app of one page', async () => {
    for (let id = 0; id < 200; id++) await runUnder(CRASH, 'save')
    const { length } = phone.log
    await pass(60_000)
    await runUnder(CRASH, 'save')
    expect(phone.log).toHaveLength(length + 1)
  })

  test('does no harm where there is no realtime log', async () => {
    delete phone.wx.getRealtimeLogManager
    expect(await runUnder(CRASH, 'save')).toMatchObject({ code: 'FUNCTION_ERROR' })
    expect(logged).toEqual([])
  })
})
