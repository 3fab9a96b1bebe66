import { unit, useApps } from './apps'

const kit = useApps()
const showing = (expression, before = '') =>
  unit('pages/a', '{{shown}}', `${before}\nPage({ data: { shown: ${expression} } })`)
const found = "module.exports = 'found'"

describe('require', () => {
  test.each([
    ['from the root', '/utils/x.js', { 'utils/x.js': found }],
    ['a bare neighbour', 'x.js', { 'pages/x.js': found }],
    ['a folder', '../utils', { 'utils/index.js': found }],
    ['with too many ..', '../../../utils/x', { 'utils/x.js': found }],
    ['an alias', '~/x', { 'utils/x.js': found, 'app.json': { resolveAlias: { '~/*': 'utils/*' } } }],
    ['a built package', 'x', { 'miniprogram_npm/x/index.js': found }],
    ['a built package by its path', '/@s/x/y', { 'miniprogram_npm/@s/x/y.js': found }],
    [
      "a subpackage's own package",
      'x',
      { 'pages/miniprogram_npm/x/index.js': found, 'miniprogram_npm/x/index.js': '' },
    ],
    ['a built package over its source', 'x', { 'miniprogram_npm/x/index.js': found, 'node_modules/x/index.js': '' }],
    [
      'a plain package that was never built, with its own dependency',
      '../miniprogram_npm/x/index',
      {
        '../node_modules/x/package.json': { main: 'lib/main' },
        '../node_modules/x/lib/main.js': "module.exports = require('y')",
        '../node_modules/x/node_modules/y/index.js': found,
      },
    ],
    [
      "a package's folder for mini-programs",
      'x/y',
      { 'node_modules/x/package.json': { miniprogram: 'mp' }, 'node_modules/x/mp/y.js': found },
    ],
    [
      'TypeScript over JavaScript, where the project compiles it',
      './x',
      {
        '../project.config.json': { setting: { useCompilerPlugins: ['typescript'] } },
        'pages/x.js': '',
        'pages/x.ts': "const word: string = 'found'; module.exports = word",
      },
    ],
  ])('finds %s', async (_, request, files) => {
    expect((await kit.open({ ...files, ...showing(`require('${request}')`) })).text()).toBe('found')
  })

  test('may be called with new, as may getApp', async () => {
    const files = { 'app.js': "App({ word: 'too' })", 'pages/x.js': "exports.word = 'found'" }
    const page = await kit.open({ ...files, ...showing("new require('x').word + ' ' + new getApp().word") })
    expect(page.text()).toBe('found too')
  })

  test('can wait for a subpackage, in either style', async () => {
    const js = `Page({ onLoad() {
      require.async('/sub/x').then((one) => this.setData({ one }))
      require('/sub/x', (two) => this.setData({ two }))
      require('/sub/lost', () => {}, () => this.setData({ three: 'lost' }))
    } })`
    const page = await kit.open({ 'sub/x.js': found, ...unit('pages/a', '{{one}} {{two}} {{three}}', js) })
    expect(page.text()).toBe('found found lost')
  })

  test('gives what the test put in the place of a script', async () => {
    const files = { 'utils/x.js': 'throw 1', ...showing("require('../utils/x')") }
    expect((await kit.open(files, { modules: { 'utils/x': 'replaced' } })).text()).toBe('replaced')
  })
})

test('ES modules and TypeScript mix with CommonJS', async () => {
  const page = await kit.open({
    'a.ts': 'export enum Size { Big = 2 }\nexport default (n: number): number => n * Size.Big',
    'b.js': '// nothing to import\nsloppy = 4; exports.four = sloppy; delete globalThis.sloppy',
    ...showing('double(four)', "import double from '../a'\nimport { four } from '../b'"),
  })
  expect(page.text()).toBe('8')
})

test('an app has no browser or Node globals', async () => {
  const page = await kit.open(showing('[typeof window, typeof process, typeof fetch, typeof global].join()'))
  expect(page.text()).toBe('undefined,undefined,undefined,object')
})

test('global has what the language has, and nothing that would make crypto-js take it for Node', async () => {
  const kinds =
    '[typeof global.crypto, typeof global.process, typeof global.performance, global.Object === Object].join()'
  expect((await kit.open(showing(kinds))).text()).toBe('undefined,undefined,object,true')
})

test('getApp() is empty until App() has run, and a page knows its route and query', async () => {
  const page = await kit.open(
    {
      'app.js': `const early = getApp(); getApp({ allowDefault: true }).kept = 1
        App({ onLaunch(options) { this.seen = [early, getApp() === this, this.kept, options.path, options.query] } })`,
      ...unit(
        'pages/a',
        '',
        'Page({ onLoad() { this.seen = [this.route, this.options, getCurrentPages()[0] === this] } })',
      ),
    },
    { query: { id: '1' } },
  )
  expect(page.app.instance.seen).toStrictEqual([undefined, true, 1, 'pages/a', { id: '1' }])
  expect(page.instance.seen).toStrictEqual(['pages/a', { id: '1' }, true])
})

test('what an app does to Page, wx and built-in objects holds for its launch, and no longer', async () => {
  const app = await kit.launch({
    'app.js': `const plain = Page; Page = (page) => plain({ ...page, data: { shown: page.data.shown + wx.mark } })
      wx.mark = (wx.mark || '') + '!'
      Object.defineProperty(String.prototype, 'twice', { value() { return this + this } })
      App({})`,
    ...showing("'a'.twice()"),
  })
  expect([app.page.text(), (await app.relaunch()).text()]).toEqual(['aa!', 'aa!'])
  kit.phone.close()
  expect(['twice' in String.prototype, 'mark' in wx]).toEqual([false, false])
})

describe("an app's own error", () => {
  const thrower = (body) => unit('pages/a', '<view bindtap="tap">点</view>', `Page({ ${body} })`)

  test.each([
    ['in onLoad', thrower('onLoad() { missing() }'), 'missing is not defined'],
    ['in onReady', thrower('onReady() { throw { code: 7 } }'), 'The app threw {"code":7}'],
    [
      'in onLaunch',
      { ...thrower(''), 'app.js': 'App({ onLaunch() { wx.showTost() } })' },
      'wx.showTost is not a function',
    ],
    ['of syntax', thrower('a b'), /pages.a\.js: Unexpected/],
    ['in a require', showing("require('dayjs')"), /"dayjs", which pages.a\.js uses.*npm install dayjs/],
    ['in JSON', { ...thrower(''), 'pages/a.json': '{,}' }, /a\.json is not JSON/],
    ['in WXML', unit('pages/a', '\n<view>'), /pages\/a\.wxml:2:.*missing end tag/],
    ['in usingComponents', unit('pages/a', '<x/>', undefined, { usingComponents: { x: './x' } }), 'component "./x"'],
    [
      "in a component's observer",
      {
        ...unit('x', '', "Component({ properties: { n: { type: Number, observer() { throw new Error('坏了') } } } })"),
        ...unit('pages/a', '<x n="1"/>', undefined, { usingComponents: { x: '/x' } }),
      },
      '坏了',
    ],
  ])('%s rejects mountPage', async (_, files, message) => {
    await expect(kit.open(files)).rejects.toThrow(message)
  })

  test('in a handler rejects the tap, names its line, and reaches onError', async () => {
    const page = await kit.open({
      'app.js': 'App({ onError(text) { this.heard = text } })',
      ...thrower("\n\ntap() { throw new Error('坏了') }"),
    })
    await expect(page.tap('点')).rejects.toThrow('坏了')
    expect(page.app.instance.heard).toMatch(/坏了\n.*pages.a\.js:3:/)
  })

  test('in a timer ends a wait at once', async () => {
    const page = await kit.open(thrower("tap() { setTimeout(() => { throw new Error('坏了') }, 200) }"))
    await page.tap('点')
    await expect(page.waitFor('永不')).rejects.toThrow('坏了')
  })

  test('that no step has reported is thrown by close()', async () => {
    jest.useFakeTimers()
    await kit.open(thrower("onLoad() { setTimeout(() => { throw new Error('坏了') }, 20) }"))
    jest.advanceTimersByTime(20)
    expect(() => kit.phone.close()).toThrow('坏了')
  })
})
