import { CACHE, CRASH, FRESH, HOUR, READ, START, TOKEN, always, clock, db, ending, functions, pass } from './world'
import { phone, relaunch, run, runUnder, start, useWorld } from './world'

useWorld()

const MISSING = { code: 'FUNCTION_ERROR' }
const fallback = (data = {}, options = CACHE) => runUnder(CRASH, 'read', data, options)
const isFresh = async (name = 'read') => (await run(name, {}, FRESH)).attempts === 0
const storedBytes = () =>
  Buffer.byteLength(
    [...phone.storage]
      .filter(([key]) => key.includes('cache'))
      .flat()
      .join(''),
  )
const page = (id, bytes) => ({ id, text: '茶'.repeat(bytes / 3) })

describe('as a fallback', () => {
  beforeEach(() => run('read', {}, CACHE))

  test.each([
    ['unavailable', 'UNAVAILABLE'],
    ['lose-request', 'TIMEOUT'],
    [{ error: -501003 }, 'QUOTA'],
    [CRASH, 'FUNCTION_ERROR'],
  ])('an entry answers for %j, also after a relaunch', async (fault, code) => {
    relaunch()
    const response = await runUnder(fault, 'read', {}, { ...CACHE, maxRetries: 0 })
    expect(response).toMatchObject({ result: { run: 1 }, stale: true, cachedAt: START, error: { code } })
  })

  const unwrap = (result) => (result.run > 1 ? JSON.parse('{') : result)

  test.each([
    [{ error: -501005 }, 'CONFIG'],
    [{ error: -501007 }, 'INVALID'],
  ])('it does not hide %j, which is %s, and outlasts it', async (fault, code) => {
    expect(await runUnder(fault, 'read', {}, CACHE)).toMatchObject({ code })
    expect(await fallback()).toMatchObject({ result: { run: 1 } })
  })

  test.each([
    [{ error: -501023 }, 'PERMISSION'],
    ['ok', 'BUSINESS'],
    [{ error: { errCode: -1, errMsg: 'errCode: -504002 | errMsg: BusinessError: 商品已下架\n at main' } }, 'BUSINESS'],
    [{ error: { errCode: -501001, errMsg: 'document.get:fail Document not found' } }, 'UNKNOWN'],
  ])('the refusal %j is %s, and retires it for good', async (fault, code) => {
    expect(await runUnder(fault, 'read', {}, { ...CACHE, unwrap })).toMatchObject({ code, attempts: 1 })
    expect(await fallback()).toMatchObject(MISSING)
    relaunch()
    expect(await fallback()).toMatchObject(MISSING)
  })

  test('it is only for the same data, and for calls that ask', async () => {
    expect(await fallback({ id: 1 })).toMatchObject(MISSING)
    expect(await fallback({}, READ)).toMatchObject(MISSING)
  })

  test('it answers at once when the phone is offline', async () => {
    phone.setOnline(false)
    const call = start('read', {}, CACHE)
    await pass()
    expect(call.end).toMatchObject({ stale: true, error: { code: 'NETWORK' } })
  })

  test('a late answer still refreshes it when the phone was wrong about being offline', async () => {
    phone.wx.getNetworkType = ({ success }) => success({ networkType: 'none' })
    expect(await runUnder({ replyDelay: 100 }, 'read', {}, CACHE)).toMatchObject({ stale: true })
    await pass(100)
    expect(await fallback()).toMatchObject({ result: { run: 2 } })
  })

  test.each([
    [CACHE, 7 * 24 * HOUR],
    [{ cache: { maxAge: 1000 } }, 1000],
  ])('with %j it lasts %d ms', async (options, maxAge) => {
    await pass(maxAge - 1)
    expect(await fallback({}, options)).toMatchObject({ stale: true })
    await pass(2)
    expect(await fallback({}, options)).toMatchObject(MISSING)
  })

  test.each([{ success: false }, { ok: false }, { code: 500 }, { errCode: -1 }, { errno: 1 }])(
    'the result %j is handed over, and does not replace it',
    async (result) => {
      functions.read = () => result
      expect(await run('read', {}, CACHE)).toMatchObject({ result, stale: false })
      expect(await fallback()).toMatchObject({ result: { run: 1 } })
    },
  )

  test.each(
    [{ code: 0 }, { code: 200 }, { code: 'SH' }, [], null, 0, '', false, '茶', { list: ['__dbs', 1] }].map((x) => [x]),
  )('the result %j replaces it', async (result) => {
    functions.read = () => result
    await run('read', {}, CACHE)
    expect(await fallback()).toMatchObject({ result, stale: true })
  })

  test('a caller that changes its result does not change it', async () => {
    ;(await run('read', {}, CACHE)).result.run = 'changed'
    ;(await fallback()).result.run = 'changed'
    expect(await fallback()).toMatchObject({ result: { run: 2 } })
  })

  test('an older reply never overwrites a newer one', async () => {
    phone.script({ replyDelay: 300 })
    const older = start('read', {}, CACHE)
    await run('read', {}, { ...CACHE, lock: false })
    await ending(older)
    expect(await fallback()).toMatchObject({ result: { run: 3 } })
  })
})

describe('within its ttl', () => {
  beforeEach(() => run('read', {}, FRESH))

  test('an entry is served without a call, and not after it', async () => {
    await pass(HOUR - 1)
    expect(await run('read', {}, FRESH)).toMatchObject({ attempts: 0, stale: false, cachedAt: START })
    await pass(1)
    expect(await isFresh()).toBe(false)
  })

  test.each([
    ['a write', () => run('save')],
    ['a write and a relaunch', () => run('order', {}, TOKEN).then(relaunch)],
    ['a write that names it', () => run('save', {}, { invalidates: ['read'] })],
    ['a write of unknown outcome', () => runUnder('unavailable', 'save')],
    ['a write when storage is broken', () => ((phone.storageFailure = 'write DB data fail'), run('save'))],
    ['a write by another client', () => db.createClient().dbRequest('save')],
    ['a write during which the app was killed', () => (db.dbRequest('save'), relaunch())],
    ['invalidate()', () => db.invalidate()],
    ['invalidate(name)', () => db.invalidate('read')],
    ['setting the clock back', () => clock.setSystemTime(START - HOUR)],
  ])('%s expires it, and keeps it as fallback', async (_what, expire) => {
    await expire()
    expect(await fallback({}, FRESH)).toMatchObject({ stale: true, result: { run: 1 } })
  })

  test('writes that name other functions, and reads, leave it fresh', async () => {
    await run('save', {}, { invalidates: ['other'] })
    await run('save', {}, { invalidates: [] })
    await run('other', {}, READ)
    db.invalidate('other')
    expect(await isFresh()).toBe(true)
  })
})

describe('a read begun before a write', () => {
  test('is not joined by one begun after it', async () => {
    phone.script({ replyDelay: 300 })
    const before = start('read', {}, READ)
    await run('save')
    expect(await run('read', {}, READ)).toMatchObject({ result: { run: 2 }, shared: false })
    await ending(before)
  })

  test('does not leave a fresh entry', async () => {
    phone.script({ delay: 200 }, { replyDelay: 300 })
    start('save')
    await run('read', {}, FRESH)
    expect(await isFresh()).toBe(false)
  })
})

test('clearCache removes entries, keeps the app’s keys, and stores no reply to an earlier call', async () => {
  phone.wx.setStorageSync('cart', [1])
  await run('read', { id: 1 }, CACHE)
  always({ replyDelay: 100 })
  const early = start('read', { id: 2 }, CACHE)
  db.clearCache()
  await ending(early)
  for (const id of [1, 2]) expect(await fallback({ id })).toMatchObject(MISSING)
  expect(phone.wx.getStorageSync('cart')).toEqual([1])
})

describe('storage', () => {
  test('stays under 1 MB across launches', async () => {
    for (let id = 0; id < 16; id++) {
      if (id % 4 === 0) relaunch()
      await run('read', page(id, 90_000), CACHE)
    }
    expect(storedBytes()).toBeLessThanOrEqual(2 ** 20)
    expect(storedBytes()).toBeGreaterThan(2 ** 19)
  })

  test('drops the least recently used entry, and no pending token', async () => {
    db.configure({ cacheBytes: 10_000 })
    await runUnder('lose-reply', 'order', {}, TOKEN)
    for (const id of [1, 2, 3, 1, 4]) await run('read', page(id, 3000), FRESH)
    const kept = []
    for (const id of [1, 2, 3, 4]) if ((await fallback(page(id, 3000))).stale) kept.push(id)
    expect(kept).toEqual([1, 3, 4])
    expect(await run('order', {}, TOKEN)).toMatchObject({ replayed: true })
  })

  test('takes no entry above 256 KB', async () => {
    expect((await run('read', page(1, 270_000), CACHE)).result.text).toHaveLength(90_000)
    expect(storedBytes()).toBe(0)
  })

  test.each(['getStorageSync', 'setStorageSync', 'removeStorageSync', 'getStorageInfoSync', 'getStorage'])(
    'that throws in %s fails no call',
    async (name) => {
      phone.wx[name] = () => JSON.parse('{')
      await run('read', {}, FRESH)
      await run('order', {}, TOKEN)
      expect(await run('read', {}, FRESH)).toMatchObject({ result: { run: 2 } })
    },
  )

  test.each(['{', '"{"', '"null"', '"{}"', '7', '{"result":1}'])('that holds %s is a miss, and mends', async (text) => {
    await run('read', {}, FRESH)
    for (const key of phone.storage.keys()) phone.storage.set(key, text)
    relaunch()
    expect(await fallback()).toMatchObject(MISSING)
    expect([await isFresh(), await isFresh()]).toEqual([false, true])
  })
})

test('an entry stored when a fake clock stands at 0 is a fallback too', async () => {
  clock.setSystemTime(0)
  await run('read', {}, CACHE)
  expect(await fallback()).toMatchObject({ stale: true, cachedAt: 0 })
})

test('an app that clears its storage to sign out is served nothing from memory', async () => {
  await run('read', {}, FRESH)
  await run('save')
  phone.wx.clearStorageSync()
  expect(await fallback()).toMatchObject(MISSING)
  await run('read', {}, FRESH)
  expect(await isFresh()).toBe(true)
})
