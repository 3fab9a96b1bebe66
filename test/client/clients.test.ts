import { CACHE, CRASH, FRESH, READ, TOKEN, db, ending, follow, functions, orders, pass, phone } from './world'
import { REPEATABLE, always, relaunch, run, runUnder, saves, start, useWorld } from './world'

useWorld()

const MISSING = { code: 'FUNCTION_ERROR' }
const UNHEARD = { ...CRASH, ran: true }

async function ask(client, fault, ...call) {
  always(fault)
  const end = await ending(follow(client.dbRequest(...call)))
  always('ok')
  return end
}

async function instanceOf(resourceEnv) {
  const cloud = new phone.wx.cloud.Cloud({ resourceEnv })
  await ending(follow(cloud.init().then(() => 'ready')))
  return cloud
}

describe('two clients have one cache', () => {
  test('so one falls back to what the other has refreshed, also after a relaunch', async () => {
    const other = db.createClient()
    await run('read', {}, CACHE)
    await ask(other, 'ok', 'read', {}, CACHE)
    expect(await runUnder(CRASH, 'read', {}, CACHE)).toMatchObject({ stale: true, result: { run: 2 } })
    await run('read', {}, CACHE)
    relaunch()
    expect(await runUnder(CRASH, 'read', {}, CACHE)).toMatchObject({ stale: true, result: { run: 3 } })
  })

  test('so one’s older reply does not replace the other’s newer one', async () => {
    phone.script({ replyDelay: 300 })
    const older = start('read', {}, CACHE)
    await ask(db.createClient(), 'ok', 'read', {}, CACHE)
    await ending(older)
    relaunch()
    expect(await runUnder(CRASH, 'read', {}, CACHE)).toMatchObject({ result: { run: 2 } })
  })

  test('so one’s clearCache also stops the other’s reply from being stored', async () => {
    phone.script({ replyDelay: 300 })
    const early = start('read', {}, CACHE)
    db.createClient().clearCache()
    await ending(early)
    expect(await runUnder(CRASH, 'read', {}, CACHE)).toMatchObject(MISSING)
  })

  test('which serves from memory, and forgets an older stored answer, when storage takes no more', async () => {
    await run('read', {}, CACHE)
    phone.storageFailure = 'write DB data fail'
    await run('read', {}, CACHE)
    expect(await runUnder(CRASH, 'read', {}, CACHE)).toMatchObject({ stale: true, result: { run: 2 } })
    relaunch()
    expect(await runUnder(CRASH, 'read', {}, CACHE)).toMatchObject(MISSING)
  })
})

describe('a client with no account of its own', () => {
  test.each(['before', 'after'])('follows the default client’s, when it is made %s that is set', async (when) => {
    const early = db.createClient()
    db.configure({ account: 'ann' })
    const client = when === 'before' ? early : db.createClient()
    await ask(client, 'ok', 'read', {}, FRESH)
    await ask(client, UNHEARD, 'order', {}, TOKEN)
    db.configure({ account: 'bob' })
    expect(client.pendingWrites()).toEqual([])
    expect(await ask(client, CRASH, 'read', {}, FRESH)).toMatchObject(MISSING)
    db.configure({ account: 'ann' })
    expect(await ask(client, 'ok', 'order', {}, TOKEN)).toMatchObject({ duplicate: true })
  })

  test('has its reads cancelled when that account changes', async () => {
    db.configure({ account: 'ann' })
    phone.script({ replyDelay: 100 })
    const call = follow(db.createClient().dbRequest('read', {}, READ))
    db.configure({ account: null })
    expect(await ending(call)).toMatchObject({ code: 'CANCELLED' })
  })

  test('may have a watcher that calls the default client, and that call is the new account’s', async () => {
    db.configure({ account: 'ann' })
    await runUnder(UNHEARD, 'order', {}, TOKEN)
    const ready = jest.fn()
    db.configure({ account: 'bob', ready })
    await run('read', {}, READ)
    let call
    const stop = db.createClient().watchWrites((writes) => writes.length && (call ??= start('read', {}, READ)))
    db.configure({ account: 'ann' })
    stop()
    expect(await ending(call)).toMatchObject({ result: { run: 2 } })
    expect(ready).toHaveBeenCalledTimes(2)
  })

  test('while one with its own keeps it', async () => {
    const client = db.createClient({ account: 'shop' })
    await ask(client, 'ok', 'read', {}, FRESH)
    db.configure({ account: 'bob' })
    expect(await ask(client, CRASH, 'read', {}, FRESH)).toMatchObject({ attempts: 0 })
  })
})

test('one client’s later value stands against another’s retry', async () => {
  phone.script('throttled')
  start('save', { count: 2 }, REPEATABLE)
  await ask(db.createClient(), 'ok', 'save', { count: 3 }, REPEATABLE)
  await pass(5000)
  expect(saves).toEqual([{ count: 3 }])
})

describe('a cloud with no env', () => {
  const NEEDS_ENV = /INVALID.*second cloud needs an env/

  test('is refused by name if another is in use, by any client', async () => {
    const [one, two] = [await instanceOf('one'), await instanceOf('two')]
    const client = db.createClient({ cloud: one })
    expect(() => db.createClient({ cloud: two })).toThrow(NEEDS_ENV)
    expect(() => client.configure({ cloud: two })).toThrow(NEEDS_ENV)
    expect(() => db.createClient({ cloud: one })).not.toThrow()
    expect(() => db.createClient({ cloud: two, env: 'two' })).not.toThrow()
  })

  test('shares neither answers nor tokens with wx.cloud', async () => {
    const client = db.createClient({ cloud: await instanceOf('one') })
    await run('read', {}, FRESH)
    await runUnder(UNHEARD, 'order', {}, TOKEN)
    expect(await ask(client, CRASH, 'read', {}, FRESH)).toMatchObject(MISSING)
    expect(client.pendingWrites()).toEqual([])
    expect(await ask(client, 'ok', 'order', {}, TOKEN)).toMatchObject({ duplicate: false })
  })

  test('may be opened anew by each run of ready', async () => {
    const ready = async () => db.configure({ cloud: { callFunction: phone.wx.cloud.callFunction } })
    db.configure({ ready })
    await runUnder({ error: -501023 }, 'read')
    expect(await run('read')).toMatchObject({ result: { run: 1 } })
  })
})

test.each(['trial', 'develop'])('the %s build shares neither answers nor writes with the release', async (build) => {
  const launchAs = (envVersion) => {
    phone.wx.getAccountInfoSync = () => ({ miniProgram: { envVersion } })
    relaunch()
  }
  launchAs(build)
  await run('read', {}, FRESH)
  await runUnder(UNHEARD, 'order', {}, TOKEN)
  phone.setOnline(false)
  await db.dbEnqueue('order', { queued: true })
  launchAs('release')
  phone.setOnline(true)
  expect(await runUnder(CRASH, 'read', {}, FRESH)).toMatchObject(MISSING)
  expect([db.pendingWrites(), orders]).toEqual([[], [{}]])
  launchAs(build)
  expect(db.pendingWrites()).toHaveLength(2)
  await pass()
})

describe('what is left in storage', () => {
  const stored = () => [...phone.storage].flat().join()

  test('is bounded when task names are made from data, and clearCache removes it', async () => {
    for (let id = 0; id < 1000; id++)
      await db.dbTask(`user/${id}`, () => undefined, { ...CACHE, key: 1, unwrap: String })
    expect([...phone.storage.keys()].filter((key) => key.includes('edition')).length).toBeLessThanOrEqual(200)
    db.clearCache()
    expect([...phone.storage.keys()].filter((key) => /edition|cache/.test(key))).toEqual([])
  })

  test('holds no value from a call’s data after signing out', async () => {
    db.configure({ account: 'ann@example.com' })
    functions.read = (data) => data
    await run('read', { type: '13800000000' }, CACHE)
    await run('order', { action: 'secret-route', note: '地址' }, TOKEN)
    await pass(5000)
    await run('other', {}, READ)
    db.configure({ account: null })
    db.clearCache()
    await pass()
    expect(stored()).not.toMatch(/13800000000|secret-route|地址|ann@/)
  })
})
