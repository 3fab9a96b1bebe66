import { execFileSync } from 'node:child_process'
import { createPhone, inlineCloud, mountApp } from 'wx-db-service/testing'
import { unit, useApps } from './apps'

const kit = useApps({ read: () => '答' })

const HEARING = `const hear = (who, names) => Object.fromEntries(names.map((name) => [name, () => getApp().heard.push(who + '.' + name)]))`
const page = (name, wxml = name, fields = '') =>
  unit(
    `pages/${name}`,
    wxml,
    `${HEARING}\nPage({ ...hear('${name}', ['onLoad', 'onShow', 'onHide', 'onUnload']), ${fields} })`,
  )
const tabs = { list: [{ pagePath: 'pages/a' }, { pagePath: 'pages/b' }] }
const shop = {
  'app.json': {
    pages: ['pages/a', 'pages/b', 'pages/c'],
    subpackages: [{ root: 'pages/', pages: ['d'] }],
    tabBar: tabs,
  },
  'app.js': `${HEARING}\nApp({ heard: [], ...hear('app', ['onShow', 'onHide']) })`,
  ...Object.assign({}, ...['a', 'b', 'c', 'd'].map((name) => page(name))),
}
const routes = (app) => app.pages.map(({ route }) => route.slice(-1)).join('')
const heard = (app) => app.instance.heard.splice(0).join(' ')

describe('navigation', () => {
  test.each([
    ['navigateTo', { url: 'd' }, 'acd', 'c.onHide d.onLoad d.onShow'],
    ['redirectTo', { url: '../pages/d' }, 'ad', 'c.onUnload d.onLoad d.onShow'],
    ['navigateBack', { delta: 5 }, 'a', 'c.onUnload a.onShow'],
    ['switchTab', { url: '/pages/b' }, 'b', 'c.onUnload b.onLoad b.onShow'],
    ['switchTab', { url: '/pages/a' }, 'a', 'c.onUnload a.onShow'],
    ['reLaunch', { url: '/pages/d' }, 'd', 'c.onUnload a.onUnload d.onLoad d.onShow'],
  ])('%s(%j) leaves the stack %s', async (kind, options, stack, events) => {
    const app = await kit.launch(shop)
    await app.open('/pages/c')
    heard(app)
    await wx[kind](options)
    await app.waitFor(stack.slice(-1))
    expect([routes(app), heard(app), getCurrentPages().length]).toEqual([stack, events, stack.length])
  })

  test.each([
    ['navigateTo', '/pages/b', 'tabbar page'],
    ['switchTab', '/pages/c', 'no-tabBar page'],
    ['redirectTo', '/pages/lost', 'is not found'],
    ['navigateBack', undefined, 'at first page'],
  ])('%s refuses %s', async (kind, url, reason) => {
    const app = await kit.launch(shop)
    await expect(wx[kind]({ url })).rejects.toEqual({ errMsg: expect.stringContaining(reason) })
    expect([routes(app), kit.phone.screen.navigations.length]).toEqual(['a', 1])
  })

  test('going back from a page that a test opened succeeds, and leaves it open', async () => {
    const { app } = await kit.open(shop)
    await wx.navigateBack()
    await app.waitFor('a')
    expect([routes(app), kit.phone.screen.navigations]).toEqual(['a', ['navigateBack']])
  })

  test('a page that redirects as it loads is never ready', async () => {
    const fields = "onLoad() { wx.redirectTo({ url: 'd' }) }, onReady() { throw new Error('ready') }"
    const app = await kit.launch({ ...shop, ...page('c', '', fields) })
    expect((await app.open('/pages/c')).route).toBe('pages/d')
  })

  test('the stack holds ten pages', async () => {
    const app = await kit.launch(shop)
    while (app.pages.length < 10) await app.open('/pages/c')
    await expect(app.open('/pages/c')).rejects.toThrow('limit')
  })

  test('a tab keeps its page, and has its own custom tab bar', async () => {
    const app = await kit.launch({
      ...shop,
      'app.json': { ...shop['app.json'], tabBar: { ...tabs, custom: true } },
      ...page('a', '', "onReady() { this.getTabBar().setData({ on: '甲' }) }"),
      ...unit(
        'custom-tab-bar/index',
        '{{on}}<navigator open-type="switchTab" url="/pages/b">乙</navigator>',
        'Component({})',
      ),
    })
    const first = app.page
    await first.tap('乙')
    expect([first.text(), app.page.text()]).toEqual(['甲乙', 'b乙'])
    expect(await app.open('/pages/a')).toBe(first)
  })

  test('a page gets its query as it was written, and talks to its opener', async () => {
    const go = `go() { wx.navigateTo({ url: 'c?q=%E8%8C%B6&e=a=b', events: { picked: (got) => this.setData({ got }) },
      success: ({ eventChannel }) => eventChannel.emit('offer', '拿铁') }) }`
    const answer =
      "onLoad() { const channel = this.getOpenerEventChannel(); channel.on('offer', (x) => channel.emit('picked', x)) }"
    const app = await kit.launch({
      ...shop,
      ...page('a', '<view bindtap="go">去</view>{{got}}', go),
      ...page('c', '', answer),
    })
    await app.page.tap('去')
    expect(app.page.instance.options).toEqual({ q: '%E8%8C%B6', e: 'a=b' })
    expect((await app.back()).text()).toBe('去拿铁')
  })
})

describe('the phone', () => {
  const ticking = {
    'count.js': 'exports.ticks = 0',
    ...unit(
      'pages/a',
      '{{launches}}',
      `Page({ onLoad() {
        wx.setStorageSync('launches', wx.getStorageSync('launches') + 'I')
        this.setData({ launches: wx.getStorageSync('launches') })
        setInterval(() => require('../count').ticks++, 1000)
      } })`,
    ),
  }
  const retrying = unit(
    'pages/a',
    '',
    "Page({ onLoad() { require('wx-db-service').dbRequest('read', {}, { idempotent: true }).catch(() => {}) } })",
  )

  test('hides and shows the app and its top page', async () => {
    const app = await kit.launch(shop)
    await app.open('/pages/c')
    heard(app)
    kit.phone.hide()
    kit.phone.show()
    expect(heard(app)).toBe('c.onHide app.onHide app.onShow c.onShow')
  })

  test("suspends the app's timers in the background", async () => {
    jest.useFakeTimers()
    const app = await kit.launch(ticking)
    kit.phone.hide()
    jest.advanceTimersByTime(60_000)
    expect(app.require('./count').ticks).toBe(4)
  })

  test('relaunches with its storage, new modules, and none of the old timers', async () => {
    jest.useFakeTimers()
    const app = await kit.launch(ticking)
    const [old, oldCount] = [app.page, app.require('./count')]
    jest.advanceTimersByTime(2000)
    expect((await app.relaunch()).text()).toBe('II')
    jest.advanceTimersByTime(1000)
    expect([oldCount.ticks, app.require('./count').ticks]).toEqual([2, 1])
    await expect(old.pullDown()).rejects.toThrow('ended with its launch')
  })

  test('lets a killed launch neither send nor store', async () => {
    const js = "Page({ async go() { await 0; wx.setStorageSync('late', 1); wx.cloud.callFunction({ name: 'read' }) } })"
    const app = await kit.launch(unit('pages/a', '', js))
    void app.page.instance.go()
    await app.relaunch()
    expect([kit.phone.storage.size, kit.phone.sends]).toEqual([0, []])
  })

  test("gives the app its own clock's time", async () => {
    kit.phone.close()
    kit.phone = createPhone(inlineCloud({}), { clock: { setTimeout, clearTimeout, Date: { now: () => 5 } } }).install()
    expect(
      (await kit.open(unit('pages/a', '{{at}}', 'Page({ data: { at: [Date.now(), +new Date()] } })'))).text(),
    ).toBe('5,5')
  })

  test.each([
    ["a page's client", () => kit.open(retrying)],
    ['a client that the test shares with a page', () => require('wx-db-service') && kit.open(retrying)],
    [
      "the test's own client",
      () =>
        void require('wx-db-service')
          .dbRequest('read', {}, { idempotent: true })
          .catch(() => {}),
    ],
  ])('close() leaves no retry of %s, and spares the timers of the test', async (_, start) => {
    kit.phone.close()
    jest.useFakeTimers()
    kit.phone = createPhone(inlineCloud({})).install()
    kit.phone.faults = () => 'unavailable'
    await start()
    await jest.advanceTimersByTimeAsync(1)
    expect([kit.phone.sends.length, jest.getTimerCount() > 0]).toEqual([1, true])
    setTimeout(() => {}, 1000)
    kit.phone.close()
    expect(jest.getTimerCount()).toBe(1)
  })

  test('close() also stops the calls that were made in the same tick', async () => {
    kit.phone.close()
    jest.useFakeTimers()
    kit.phone = createPhone(inlineCloud({})).install()
    kit.phone.faults = () => 'unavailable'
    const { dbRequest, dbEnqueue, dbTask } = require('wx-db-service')
    const read = () => Promise.resolve().then(() => wx.cloud.database().collection('goods').get())
    void dbRequest('read', {}, { idempotent: 'read' })
    void dbRequest('buy', {}, { idempotent: 'token' })
    void dbEnqueue('save', {})
    void dbTask('goods', read, { idempotent: 'read' })
    kit.phone.close()
    const sent = kit.phone.sends.length
    await jest.advanceTimersByTimeAsync(0)
    expect([kit.phone.sends.length, jest.getTimerCount()]).toEqual([sent, 0])
  })

  test.each(['before', 'after'])(
    'a test that requires the client %s it mounts gets that of the pages',
    async (when) => {
      const early = when === 'before' && require('wx-db-service')
      const app = await kit.launch(unit('pages/a', '', "require('wx-db-service'); Page({})"))
      const client = early || require('wx-db-service')
      const { dbRequest } = client
      expect(app.require('wx-db-service').dbRequest).toBe(dbRequest)
      await app.relaunch()
      expect(app.require('wx-db-service').dbRequest).not.toBe(dbRequest)
    },
  )
})

test('a client that a test got from a page works after that phone has closed', async () => {
  await kit.open(unit('pages/a', '', "require('wx-db-service'); Page({})"))
  const client = require('wx-db-service')
  kit.phone.close()
  kit.phone = createPhone(inlineCloud({ read: () => '新' })).install()
  expect(await client.dbRequest('read')).toMatchObject({ result: '新' })
})

test('a folder with no app.json is named', async () => {
  await expect(mountApp('test')).rejects.toThrow(/no app\.json in .*test/)
})

test('node:test runs a page, on its own mock timers', () => {
  const root = kit.write(
    unit(
      'pages/a',
      '{{result}}',
      "Page({ onLoad() { setTimeout(async () => this.setData(await require('wx-db-service').dbRequest('read')), 5000) } })",
    ),
  )
  const script = `
    const { createPhone, inlineCloud, mountApp } = require('wx-db-service/testing')
    require('node:test')('a page', async ({ mock }) => {
      mock.timers.enable()
      const phone = createPhone(inlineCloud({ read: () => '答' })).install()
      const app = await mountApp(${JSON.stringify(root)})
      mock.timers.tick(5000)
      await app.waitFor('答')
      require('node:assert').equal(require('wx-db-service').dbRequest, app.require('wx-db-service').dbRequest)
      phone.close()
    })`
  expect(String(execFileSync(process.execPath, ['--no-warnings', '-e', script], { timeout: 30_000 }))).toMatch(
    /pass 1\b/,
  )
})
