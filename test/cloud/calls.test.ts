import { createPhone } from 'wx-db-service/testing'
import { start, writeFolder } from './harness'

const sdk = `const cloud = require('wx-server-sdk'); cloud.init();`
const files = {
  'sync/index.js': 'exports.main = (event) => event.a + 1',
  'callback/index.js': `exports.main = (event, context, done) => { setTimeout(done, 1, event.error, 'later') }`,
  'router/index.js': `${sdk} const TcbRouter = require('tcb-router')
    exports.main = (event) => {
      const app = new TcbRouter({ event })
      app.use(async (ctx, next) => { ctx.data = cloud.getWXContext().OPENID; await next() })
      app.router('me', (ctx) => { ctx.body = { code: 0, data: ctx.data } })
      return app.serve()
    }`,
  'own/index.js': `exports.main = () => [require('wx-server-sdk'), require('fs').readFileSync('note.txt', 'utf8')]`,
  'own/note.txt': '你好',
  'own/node_modules/wx-server-sdk/index.js': `module.exports = 'its own'`,
  'bare/index.js': `exports.main = () => require('utils/a.js')`,
  'bare/utils/a.js': `module.exports = require('b')`,
  'bare/b.js': `module.exports = 'found'`,
  'old/index.js': `${sdk} exports.main = () => 1`,
  'old/node_modules/wx-server-sdk/index.js': `throw new Error('never loaded')`,
  'old/node_modules/wx-server-sdk/package.json': '{ "version": "2.3.3" }',
  'syntax/index.js': 'exports.main = (',
  'needs/index.js': `require('not-installed-anywhere')`,
  'mainless/index.js': '',
  'unbuilt/index.ts': '',
  'misconfigured/index.js': 'exports.main = () => 1',
  'misconfigured/config.json': '{ "timeout": }',
}

let cloud
let outside
beforeAll(async () => {
  process.env.HOST_SECRET = 'not for functions'
  cloud = await start({ env: { SHOP_KEY: 'k', TENCENTCLOUD_RUNENV: 'other' } })
  outside = await start({ functionsRoot: writeFolder(files), sdk: '' })
})
afterAll(() => delete process.env.HOST_SECRET)

const call = async (name, data?, caller?) => (await outside.callFunction({ name, data }, caller)).result
const identity = ({ cloud, event }) => [cloud.getWXContext(), event.userInfo]

describe('a folder outside the project', () => {
  test('answers as wx.cloud.callFunction does', async () => {
    const reply = await outside.callFunction({ name: 'sync', data: { a: 1 }, config: { env: 'any' } })
    expect(reply).toStrictEqual({ result: 2, requestID: expect.any(String), errMsg: 'cloud.callFunction:ok' })
  })

  test('may answer through a callback', async () => {
    expect(await call('callback')).toBe('later')
    await expect(call('callback', { error: '不行' })).rejects.toThrow(/-504002.*不行/)
  })

  test('borrows the SDK and other packages from beside the kit', async () => {
    expect(await call('router', { $url: 'me' }, { openid: 'o-1' })).toEqual({ code: 0, data: 'o-1' })
  })

  test('runs on a newer SDK than its own only when told to, and ignores an old one above it', async () => {
    const told = await start({ functionsRoot: writeFolder(files), sdk: 'wx-server-sdk' })
    const above = await start({
      functionsRoot: writeFolder({
        'old/index.js': files['old/index.js'],
        'node_modules/wx-server-sdk/index.js': '',
        'node_modules/wx-server-sdk/package.json': '{ "version": "1.5.0" }',
      }),
    })
    for (const cloud of [told, above]) expect((await cloud.callFunction({ name: 'old' })).result).toBe(1)
  })

  test('is on NODE_PATH', async () => {
    expect(await call('bare')).toBe('found')
  })

  test('prefers its own SDK, and is the working directory', async () => {
    expect(await call('own')).toEqual(['its own', '你好'])
  })

  test.each([
    ['nowhere', /-501000 {2}\| errMsg: FunctionName parameter could not be found/],
    ['../sync', /could not be found/],
    ['', /could not be found/],
    ['syntax', /-504002 functions execute fail[^]*SyntaxError/],
    ['needs', /-504002.*Cannot find module 'not-installed-anywhere'. Check the name, or run npm install/],
    ['old', /needs wx-server-sdk 2.4.0 or later.* is 2.3.3. Run/],
    ['mainless', /does not export main/],
    ['unbuilt', /must be built first/],
    ['misconfigured', /config.json is not JSON: Unexpected token/],
  ])('named "%s" fails with its cause', async (name, text) => {
    await expect(call(name)).rejects.toMatchObject({ errCode: -1, errMsg: expect.stringMatching(text) })
  })
})

test.each(['wx_client', 'wx_devtools', 'wx_localdebug'])('a call from %s names its user', async (source) => {
  const [context, userInfo] = await cloud.run(identity, null, { source, wxContext: { UNIONID: 'u-1' } })
  expect(context).toEqual({
    APPID: expect.any(String),
    ENV: 'local-env',
    OPENID: 'local-openid',
    UNIONID: 'u-1',
    CLIENTIP: '127.0.0.1',
    SOURCE: source,
  })
  expect(userInfo).toEqual({ appId: context.APPID, openId: 'local-openid' })
})

test('context describes the invocation', async () => {
  const code = String(({ context }) => [context, context.getRemainingTimeInMillis()])
  const { result, requestID } = await cloud.callFunction({ name: 'run', data: { code } })
  const [context, remaining] = result
  expect(context).toMatchObject({
    function_name: 'run',
    request_id: requestID,
    time_limit_in_ms: 30_000,
    namespace: 'local-env',
  })
  expect(JSON.parse(context.environment).WX_OPENID).toBe('local-openid')
  expect(remaining).toBeGreaterThan(0)
  expect(remaining).toBeLessThanOrEqual(30_000)
})

test("an instance has the platform's variables and those given, and none of the host's", async () => {
  const env = await cloud.run(() => process.env)
  expect(env).toMatchObject({ SHOP_KEY: 'k', TENCENTCLOUD_RUNENV: 'SCF', SCF_FUNCTIONNAME: 'run', TZ: 'UTC' })
  expect(['HOST_SECRET', 'PATH', 'HOME'].filter((key) => key in env)).toEqual([])
})

test('data and results travel as JSON, with buffers restored', async () => {
  const echoed = await cloud.run((_, input) => input, {
    at: new Date(0),
    gone: undefined,
    bytes: Uint8Array.of(1, 2).buffer,
  })
  expect(echoed).toStrictEqual({ at: '1970-01-01T00:00:00.000Z', bytes: Uint8Array.of(1, 2).buffer })
  expect(await cloud.run(() => {})).toBeNull()
})

test("a function's Buffer reaches a phone as an ArrayBuffer", async () => {
  const phone = createPhone(cloud)
  const code = String(() => ({ buffer: Buffer.from([1, 2]) }))
  const { result } = await phone.wx.cloud.callFunction({ name: 'run', data: { code } })
  phone.close()
  expect(result).toStrictEqual({ buffer: Uint8Array.of(1, 2).buffer })
})

test('sizes and shapes that the platform refuses are refused', async () => {
  const cyclic = { self: {} }
  cyclic.self = cyclic
  await expect(cloud.run(() => 1, cyclic)).rejects.toThrow(/^cloud.callFunction:fail Converting circular/)
  await expect(cloud.run(() => 1, 'x'.repeat(5 * 2 ** 20))).rejects.toMatchObject({ errCode: -401002 })
  await expect(cloud.callFunction({})).rejects.toMatchObject({ errCode: -401003 })
  await expect(cloud.run(() => '茶'.repeat(400_000))).rejects.toThrow('response size exceeded 1048576 bytes')
})

test.each([
  ['throws', () => Promise.reject(new Error('库存不足')), /-504002 functions execute fail \| errMsg: Error: 库存不足/],
  ['exits', () => process.exit(145), /-504002.*145 code exit unexpected/],
  ['throws in a timer', () => new Promise(() => setTimeout(() => JSON.parse('{'))), /-504002.*SyntaxError/],
])('a function that %s fails its call and not the next', async (_, code, text) => {
  const error = await cloud.run(code).catch((error) => error)
  expect(error).toBeInstanceOf(Error)
  expect(error).toMatchObject({ errCode: -1, errMsg: expect.stringMatching(text) })
  expect(await cloud.run(() => 'well')).toBe('well')
})

test('a function calls another, which sees the chain and no user', async () => {
  const nested = ({ cloud }, code) => cloud.callFunction({ name: 'run', data: { code } }).then(({ result }) => result)
  const [context] = await cloud.run(nested, String(identity))
  expect(context.SOURCE).toBe('wx_client,scf')
  expect(context.OPENID).toBeUndefined()
  await expect(cloud.run(nested, '() => { throw new Error("inner") }')).rejects.toThrow(/callFunction:fail.*inner/)
})

test('what is not supported fails by name, and is logged even if the function hides it', async () => {
  const text = 'The local cloud does not support the $text operator.'
  const search = ({ db }) =>
    db
      .collection('goods')
      .where({ $text: { $search: 'tea' } })
      .get()
      .catch((error) => error.message)
  expect(await cloud.run(search)).toContain(text)
  expect(cloud.logs.at(-1)).toMatchObject({ level: 'error', text })
})

test('console output and cloud.logger() are kept, in order and within a bound', async () => {
  const heard = []
  const chatty = await start({ onLog: (entry) => heard.push(entry) })
  await chatty.run(({ cloud }) => {
    for (let n = 0; n < 1100; n++) console.log('第%d行', n)
    cloud.logger().warn({ step: 1 })
  })
  expect(heard).toHaveLength(1101)
  expect(chatty.logs).toEqual(heard.slice(-1000))
  expect(chatty.logs.slice(-2)).toMatchObject([
    { name: 'run', level: 'log', text: '第1099行' },
    { level: 'error', text: '{ step: 1 }' },
  ])
})
