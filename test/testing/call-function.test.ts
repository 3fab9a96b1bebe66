import { createPhone, inlineCloud } from 'wx-db-service/testing'

let phone, runs

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
const steps = (error) =>
  /\(trace: (.*)\)$/
    .exec(error.errMsg)[1]
    .split('->')
    .map((step) => step.replace(/^\S+ /, ''))

/** Calls a function and returns a record that fills in as the call settles. */
function watch(name = 'echo', data = {}) {
  const start = Date.now()
  const seen = { result: undefined, error: undefined, after: undefined }
  phone.wx.cloud.callFunction({ name, data }).then(
    ({ result }) => Object.assign(seen, { result, after: Date.now() - start }),
    (error) => Object.assign(seen, { error, after: Date.now() - start }),
  )
  return seen
}

async function outcome(name?, data?) {
  const seen = watch(name, data)
  await jest.runAllTimersAsync()
  return seen
}

const cloud = inlineCloud({
  echo: (event) => (runs++, event),
  slow: ({ ms }) => (runs++, pause(ms).then(() => 'done')),
  whoami: (_event, context) => context,
  crash: () => JSON.parse('{'),
  huge: () => '字'.repeat(400_000),
})

beforeEach(() => {
  jest.useFakeTimers()
  runs = 0
  phone = createPhone(cloud, { openid: 'alice' })
})
afterEach(() => {
  phone.close()
  expect(jest.getTimerCount()).toBe(0)
})

describe('calling', () => {
  test('any callback makes the call return nothing', async () => {
    const [success, fail, complete] = [jest.fn(), jest.fn(), jest.fn()]
    expect(phone.wx.cloud.callFunction({ name: 'echo', data: { a: 1 }, success, complete })).toBeUndefined()
    expect(phone.wx.cloud.callFunction({ name: 'missing', fail, complete })).toBeUndefined()
    await jest.runAllTimersAsync()
    expect(success.mock.calls).toEqual([
      [{ errMsg: 'cloud.callFunction:ok', result: { a: 1 }, requestID: 'request-1' }],
    ])
    expect(fail.mock.calls[0][0]).toMatchObject({ errCode: -1, errMsg: expect.stringContaining('-501000  | errMsg') })
    expect(complete).toHaveBeenCalledTimes(2)
  })

  test('it throws before init and for an argument that is no object, and rejects a missing name', async () => {
    const { cloud: api } = createPhone(cloud, { init: false }).wx
    expect(() => api.callFunction({ name: 'echo' })).toThrow('call wx.cloud.init first')
    api.init()
    expect(() => api.callFunction('echo')).toThrow('-401003')
    await expect(api.callFunction({})).rejects.toMatchObject({ errCode: -401003 })
  })

  test('config.env overrides init, but not in a shared environment', async () => {
    phone.wx.cloud.init({ env: 'prod' })
    const shared = new phone.wx.cloud.Cloud({ resourceEnv: 'partner' })
    await shared.init()
    const ask = async (api, env?) => (await api.callFunction({ name: 'whoami', config: { env } })).result
    expect(await ask(phone.wx.cloud)).toEqual({ openid: 'alice', env: 'prod' })
    expect((await ask(phone.wx.cloud, 'test')).env).toBe('test')
    expect((await ask(shared, 'test')).env).toBe('partner')
  })

  test('a crash and an oversized result have the codes of the platform', async () => {
    expect((await outcome('crash')).error.errMsg).toMatch(/-504002 functions execute fail \| errMsg: SyntaxError/)
    expect((await outcome('huge')).error.errMsg).toContain('response size exceeded')
  })
})

describe('data', () => {
  test('it goes through JSON, and only an ArrayBuffer comes back as it was', async () => {
    const bytes = Uint8Array.of(1, 2).buffer
    const { result } = await outcome('echo', { date: new Date(0), gone: undefined, nan: NaN, map: new Map(), bytes })
    expect(phone.sends[0].data.bytes).toEqual({ type: 'Buffer', data: [1, 2] })
    expect(result).toStrictEqual({ date: '1970-01-01T00:00:00.000Z', nan: null, map: {}, bytes })
  })

  test('a nested value changed in the same tick is sent changed', async () => {
    const data = { top: 1, cart: { count: 1 } }
    const seen = watch('echo', data)
    data.top = data.cart.count = 2
    await jest.runAllTimersAsync()
    expect(seen.result).toEqual({ top: 1, cart: { count: 2 } })
  })

  test('cyclic or oversized data rejects unsent', async () => {
    const cyclic = { self: {} }
    cyclic.self = cyclic
    expect((await outcome('echo', cyclic)).error.errMsg).toContain('cloud.callFunction:fail Converting circular')
    expect((await outcome('echo', { text: 'x'.repeat(6e6) })).error.errCode).toBe(-401002)
    expect(phone.sends).toEqual([])
  })

  test('a CloudID opens only at the top level, and a CDN marker uploads anew at any depth', async () => {
    const { CloudID, CDN } = phone.wx.cloud
    phone.openData.set('id', { step: 9 })
    const data = { run: new CloudID('id'), nested: { run: CloudID('id'), file: CDN('big') } }
    const [first, second] = [(await outcome('echo', data)).result, (await outcome('echo', data)).result]
    expect(first.run).toEqual({ cloudID: 'id', data: { step: 9 } })
    expect(first.nested).toEqual({ run: { cloudID: 'id' }, file: expect.stringMatching(/^https:/) })
    expect(second.nested.file).not.toBe(first.nested.file)
  })
})

describe('faults', () => {
  test.each([
    ['ok', 1, 0],
    ['duplicate', 2, 0],
    ['lose-request', 1, 15_000],
    ['lose-reply', 2, 15_000],
    [{ delay: 300, replyDelay: 200 }, 1, 500],
    [{ disconnect: true, ran: true }, 2, 0],
  ])('%j runs the function %i times and answers after %i ms', async (fault, times, after) => {
    phone.script(fault)
    expect(await outcome()).toEqual({ result: {}, after })
    expect([runs, phone.sends.length]).toEqual([times, 1])
  })

  test('silence ends in -404012 after two resends', async () => {
    phone.faults = () => 'lose-reply'
    const { error, after } = await outcome()
    expect([error.errCode, after, runs, phone.sends[0].resends]).toEqual([-404012, 45_000, 3, 2])
    expect(steps(error)).toEqual(['start', 'timeout, retry', 'timeout, retry', 'timeout, abort'])
  })

  test('a refusal after a resend shows the resend in its trace', async () => {
    phone.script('lose-reply')
    phone.faults = () => 'throttled'
    const { error } = await outcome()
    expect(error.errMsg).toMatch(/^cloud.callFunction:fail Error: errCode: -501004 exceed concurrent/)
    expect(steps(error)).toEqual(['start', 'timeout, retry', expect.stringMatching(/^system error .*, abort$/)])
  })

  test('a resend by the SDK leaves the script to the next send', async () => {
    phone.script('lose-request', 'unavailable')
    expect((await outcome()).result).toEqual({})
    expect((await outcome()).error.errMsg).toContain('-501001')
  })

  test('a slow function is polled and runs once, until the polls are used up', async () => {
    expect(await outcome('slow', { ms: 20_000 })).toEqual({ result: 'done', after: 20_000 })
    expect(await outcome('slow', { ms: 50_000 })).toMatchObject({ error: { errCode: -404005 }, after: 36_000 })
    expect(runs).toBe(2)
  })

  test('going offline fails an open request, whose function still runs', async () => {
    phone.script({ delay: 100 })
    const seen = watch()
    await jest.advanceTimersByTimeAsync(50)
    phone.setOnline(false)
    await jest.runAllTimersAsync()
    expect(steps(seen.error).map((step) => step.split(', ')[1])).toEqual([undefined, 'retry', 'retry', 'abort'])
    expect([seen.after, runs]).toEqual([50, 1])
  })

  test('a given error is passed on as it is', async () => {
    const error = { errCode: -404006, errMsg: 'cloud.callFunction:fail -404006 empty poll result base resp. ' }
    phone.script({ error })
    expect((await outcome()).error).toBe(error)
  })

  test('a misspelt fault, and one that an inline cloud cannot play, are refused', async () => {
    expect(() => phone.script('lose-replies')).toThrow('Unknown fault "lose-replies"')
    expect(() => phone.script({ dealy: 5 })).toThrow('Unknown fault "dealy"')
    phone.script({ killAfter: 1 })
    expect((await outcome()).error.message).toContain('createLocalCloud')
  })
})

describe('the life of the app', () => {
  test('a suspended app hears nothing until it returns, and then its overdue timers come first', async () => {
    const order = []
    phone.script({ replyDelay: 6000 })
    phone.wx.cloud.callFunction({ name: 'echo', success: () => order.push('reply') })
    phone.timers.setTimeout(() => order.push('early'), 4000)
    phone.timers.setTimeout(() => order.push('overdue'), 10_000)
    phone.hide()
    await jest.advanceTimersByTimeAsync(120_000)
    expect(order).toEqual(['early'])
    phone.show()
    await jest.runAllTimersAsync()
    expect([order, runs]).toEqual([['early', 'overdue', 'reply'], 1])
  })

  test('an unanswered call expires after a long suspension', async () => {
    phone.script('lose-reply')
    const seen = watch()
    phone.hide()
    await jest.advanceTimersByTimeAsync(120_000)
    phone.show()
    await jest.runAllTimersAsync()
    expect([seen.error.errCode, runs]).toEqual([-404010, 1])
  })

  test('a relaunch drops listeners, timers and replies, but not storage or a request on its way', async () => {
    phone.script({ delay: 100 })
    const seen = watch()
    phone.wx.setStorageSync('kept', 1)
    phone.wx.onAppShow(() => {})
    phone.timers.setInterval(() => {}, 10)
    await jest.advanceTimersByTimeAsync(50)
    expect([phone.listenerCount(), phone.timerCount()]).toEqual([1, 1])
    phone.relaunch()
    await jest.runAllTimersAsync()
    expect([phone.listenerCount(), phone.timerCount(), seen.after]).toEqual([0, 0, undefined])
    expect([runs, phone.wx.getStorageSync('kept')]).toEqual([1, 1])
  })
})
