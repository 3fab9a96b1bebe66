import { CACHE, CRASH, FRESH, READ, db, functions, phone, recorder, relaunch, run, runUnder, useWorld } from './world'

useWorld()

function answer(result, unwrap, options?) {
  functions.read = () => result
  return run('read', {}, { ...READ, unwrap, ...options })
}

describe('envelopes', () => {
  test.each([
    [0, { code: 0, data: '茶' }],
    [200, { code: 200, data: '茶' }],
    [200, { code: '200', data: '茶' }],
    [0, { errCode: 0, errMsg: 'ok', data: '茶' }],
    [0, { errno: 0, data: '茶' }],
  ])('code(%j) opens %j', async (success, result) => {
    expect(await answer(result, db.envelopes.code(success))).toMatchObject({ result: '茶' })
  })

  test.each([
    { success: true, data: '茶' },
    { ok: true, data: '茶' },
  ])('success opens %j', async (result) => {
    expect(await answer(result, db.envelopes.success)).toMatchObject({ result: '茶' })
  })

  test.each(['message', 'msg', 'errMsg', 'error'])('a refusal is BUSINESS, with its code and its %s', async (field) => {
    const result = { success: false, code: 4001, [field]: '库存不足' }
    for (const unwrap of [db.envelopes.code(0), db.envelopes.success])
      expect(await answer(result, unwrap)).toMatchObject({
        code: 'BUSINESS',
        businessCode: 4001,
        userMessage: '库存不足',
        retryable: false,
        attempts: 1,
      })
  })

  test.each([null, undefined, 'ok', {}])('the result %j is no success', async (result) => {
    for (const unwrap of [db.envelopes.code(0), db.envelopes.success])
      expect(await answer(result, unwrap)).toMatchObject({ code: 'BUSINESS' })
  })

  test.each(['stock is null', '出错\n at /var/user/index.js', '长'.repeat(200)])(
    'text that is not meant for users, case %#, is not shown to them',
    async (message) => {
      const error = await answer({ code: 1, message }, db.envelopes.code(0))
      expect(error).toMatchObject({ userMessage: '暂时无法办理', message: expect.stringContaining(message) })
    },
  )

  test('each call’s own unwrap opens a cached answer', async () => {
    await answer({ code: 7, data: '茶' }, db.envelopes.code(7), CACHE)
    expect(await run('read', {}, { ...FRESH, unwrap: ({ code }) => code })).toMatchObject({ result: 7, attempts: 0 })
  })
})

describe('messages', () => {
  test('replace the texts of states and errors, and merge', async () => {
    db.configure({ messages: { loading: 'Loading', unconfirmed: 'Check later' } })
    db.configure({ messages: { FUNCTION_ERROR: 'Sorry' } })
    const onState = recorder()
    await runUnder(CRASH, 'read', {}, { ...READ, onState })
    await runUnder(CRASH, 'save', {}, { onState })
    expect(onState.of('message')).toEqual(['Loading', 'Sorry', 'Loading', 'Check later'])
  })

  test('with a misspelt key are INVALID', () => {
    expect(() => db.configure({ messages: { TIMEOUTS: 'Slow' } })).toThrow(/INVALID.*messages/)
  })
})

describe('cloud', () => {
  async function share(resourceEnv) {
    const cloud = new phone.wx.cloud.Cloud({ resourceEnv })
    await cloud.init()
    return db.createClient({ cloud, env: resourceEnv })
  }

  test('is called as a method, in place of wx.cloud', async () => {
    const cloud = {
      label: 'taro',
      async callFunction({ name }) {
        return { result: `${this.label} ${name}` }
      },
    }
    db.configure({ cloud })
    expect(await run('read')).toMatchObject({ result: 'taro read' })
  })

  test('instances that are named by env keep their own cache, in whatever order a launch uses them', async () => {
    functions.read = (_data, { env }) => env
    for (const order of [
      ['one', 'two'],
      ['two', 'one'],
    ]) {
      for (const env of order) expect((await (await share(env)).dbRequest('read', {}, FRESH)).result).toBe(env)
      relaunch()
    }
    expect(phone.sends).toHaveLength(2)
  })
})

describe('createClient', () => {
  test('has its own settings, locks and statistics', async () => {
    db.configure({ env: 'default' })
    const client = db.createClient({ unwrap: ({ saved }) => saved })
    const ends = await Promise.all([db, client].map(({ dbRequest }) => dbRequest('save', {}, { lock: 'cart' })))
    expect(ends.map(({ result }) => result)).toEqual([{ saved: 1 }, 2])
    expect(phone.sends.map(({ config }) => config?.env)).toEqual(['default', undefined])
    expect([db, client].map(({ getStats }) => getStats().save.calls)).toEqual([1, 1])
  })

  test('throws INVALID for a bad setting', () => {
    expect(() => db.createClient({ cache: true })).toThrow(/INVALID.*cache/)
  })
})
