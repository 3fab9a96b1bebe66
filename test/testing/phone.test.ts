import { createClock } from '@sinonjs/fake-timers'
import { createPhone, createRealm, inlineCloud } from 'wx-db-service/testing'

let clock, phone, wx

beforeEach(() => {
  clock = createClock(1_000_000)
  phone = createPhone(inlineCloud({}), { clock })
  wx = phone.wx
})

test('a cloud that was not awaited is refused', () => {
  expect(() => createPhone(Promise.resolve({}))).toThrow('await createLocalCloud')
})

describe('storage', () => {
  test.each([
    [{ at: new Date(0) }, { at: '1970-01-01T00:00:00.000Z' }],
    [new Date(5), new Date(5)],
    ['Date:5', 'Date:5'],
    [new Map([[1, 2]]), ''],
    [undefined, ''],
    [0, 0],
  ])('%p comes back as %p', (value, stored) => {
    wx.setStorageSync('key', value)
    expect(wx.getStorageSync('key')).toEqual(stored)
  })

  test("a missing or corrupt key reads as '', and only the async read tells that it is missing", async () => {
    phone.storage.set('corrupt', '{')
    expect([wx.getStorageSync('missing'), wx.getStorageSync('corrupt')]).toEqual(['', ''])
    await expect(wx.getStorage({ key: 'missing' })).rejects.toEqual({ errMsg: 'getStorage:fail data not found' })
  })

  test('limits count bytes, and a failed write keeps the old value', () => {
    wx.setStorageSync('key', 'old')
    expect(() => wx.setStorageSync('key', '字'.repeat(350_000))).toThrow(/^APP-SERVICE-SDK:.*entry size limit/)
    for (let n = 0; n < 10; n++) wx.setStorageSync(`big${n}`, 'x'.repeat(1_000_000))
    expect(() => wx.setStorageSync('key', 'x'.repeat(500_000))).toThrow('exceed storage max size 10Mb')
    wx.setStorageSync('big0', 'y'.repeat(1_000_000))
    expect(wx.getStorageSync('key')).toBe('old')
    expect(wx.getStorageInfoSync()).toMatchObject({ currentSize: 9766, limitSize: 10_240 })
  })

  test('a scripted failure reaches both kinds of write', async () => {
    phone.storageFailure = 'write DB data fail'
    expect(() => wx.setStorageSync('key', 1)).toThrow('write DB data fail')
    await expect(wx.setStorage({ key: 'key', data: 1 })).rejects.toEqual({
      errMsg: 'setStorage:fail write DB data fail',
    })
  })
})

describe('the screen', () => {
  test('hideLoading closes a toast, unless it is told not to conflict', () => {
    wx.showLoading({ title: '加载中' })
    wx.showToast({ title: '失败' })
    wx.hideLoading({ noConflict: true })
    expect([phone.screen.loading, phone.screen.toast]).toEqual([undefined, '失败'])
    wx.hideLoading()
    expect(phone.screen.toast).toBeUndefined()
    expect(phone.screen.history).toEqual(['loading: 加载中', 'toast: 失败'])
  })

  test('a toast goes by itself, and hiding nothing fails', async () => {
    wx.showToast({ title: '成功' })
    clock.tick(1500)
    await expect(wx.hideLoading()).rejects.toEqual({ errMsg: "hideLoading:fail toast can't be found" })
  })
})

test("off with no argument removes everyone's listeners, and a silent change tells nobody", async () => {
  const [first, second] = [jest.fn(), jest.fn()]
  wx.onNetworkStatusChange(first)
  wx.onNetworkStatusChange(second)
  wx.offNetworkStatusChange(first)
  phone.setOnline(false, { silent: true })
  expect((await wx.getNetworkType()).networkType).toBe('none')
  phone.setOnline(true)
  expect([first.mock.calls, second.mock.calls]).toEqual([[], [[{ isConnected: true, networkType: '4g' }]]])
  wx.offNetworkStatusChange()
  expect(phone.listenerCount()).toBe(0)
})

test('each login gives a new code, and the realtime log keeps what was written', async () => {
  expect((await wx.login()).code).not.toBe((await wx.login()).code)
  wx.getRealtimeLogManager().warn('retry', { attempt: 2 })
  expect(phone.log).toEqual([{ level: 'warn', args: ['retry', { attempt: 2 }] }])
})

describe('a realm', () => {
  const evaluate = (realm, expression) => realm.run(`module.exports = ${expression}`)

  test.each('require process window globalThis Proxy AbortController TextEncoder queueMicrotask crypto'.split(' '))(
    'has no %s',
    (name) => expect(evaluate(createRealm(phone), `typeof ${name}`)).toBe('undefined'),
  )

  test('cannot make code from text', () => {
    expect(() => evaluate(createRealm(phone), 'new Function("")')).toThrow('Code generation')
  })

  test("lives on the phone's clock", () => {
    const times = evaluate(createRealm(phone), '[]; setTimeout(() => module.exports.push(Date.now(), +new Date()), 50)')
    expect(phone.timerCount()).toBe(1)
    clock.tick(50)
    expect([...times, phone.timerCount()]).toEqual([1_000_050, 1_000_050, 0])
  })

  test('draws the same numbers for the same seed, and new ones after a relaunch', () => {
    const draw = (on, seed) => evaluate(createRealm(on, { seed }), 'Math.random()')
    const another = () => createPhone(inlineCloud({}))
    const first = draw(phone, 7)
    expect(draw(another(), 7)).toBe(first)
    expect(draw(another(), 8)).not.toBe(first)
    expect(draw(phone, 7)).not.toBe(first)
  })
})
