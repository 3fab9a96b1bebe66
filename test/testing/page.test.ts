import { createPhone, inlineCloud, mountPage } from 'wx-db-service/testing'

const classic = `${__dirname}/fixtures/app/pages/classic/index`
const modern = `${__dirname}/fixtures/app/pages/modern/index`
let phone

beforeEach(() => {
  jest.resetModules()
  phone = createPhone(inlineCloud({ greet: ({ name }) => `你好，${name}` }))
  phone.install()
})
afterEach(() => phone.close())

test('a Page() loads with its query, calls the installed phone and draws its components', async () => {
  const page = await mountPage(classic, { query: { name: '小明' } })
  expect(page.text('.badge')).toContain('你好，小明')
  expect(page.updates).toEqual([{ greeting: '你好，小明' }])
  expect(wx).toBe(phone.wx)
})

test('a tap finds its target by text inside a component, and a disabled button ignores it', async () => {
  const page = await mountPage(classic)
  await page.tap('戳一下')
  await page.tap('.locked')
  expect(page.text('.pokes')).toBe('1')
  expect(page.attribute('.locked', 'disabled')).toBe(true)
})

test('typing reaches the input handler', async () => {
  const page = await mountPage(classic)
  await page.input('.name', '<b>小红</b>')
  expect(page.data.greeting).toBe('<b>小红</b>')
})

test('each instance has its own fields and hears its own lifecycle', async () => {
  const [first, second] = [await mountPage(classic), await mountPage(classic)]
  for (const step of ['hide', 'show', 'reachBottom', 'pullDown', 'unload']) await first[step]()
  expect(first.instance.seen).toEqual(['load', 'show', 'hide', 'show', 'bottom', 'pull', 'unload'])
  expect(second.instance.seen).toEqual(['load', 'show'])
  expect(phone.screen.refreshing).toBe(true)
})

test('two pages share a component and one launch of the app', async () => {
  await mountPage(classic)
  expect((await mountPage(modern)).text()).toMatch(/第 ?1 ?次启动/)
})

test('waitFor outlasts a slow reply, and says what the page shows when it gives up', async () => {
  phone.script({ delay: 50 })
  const page = await mountPage(classic, { query: { name: '小明' } })
  expect(page.text()).not.toContain('小明')
  await page.waitFor('小明')
  await expect(page.waitFor('小红', 20)).rejects.toThrow(/小红.*The page shows: 你好，小明/)
})

test('mistakes are named', async () => {
  await expect(mountPage(`${classic}.js`)).rejects.toThrow('without an extension')
  await expect((await mountPage(classic)).tap('没有这个！')).rejects.toThrow('Nothing matches "没有这个！"')
  delete globalThis.wx
  await expect(mountPage(classic)).rejects.toThrow('phone.install()')
})

test('WXS files run, and an update by path reaches a child', async () => {
  const page = await mountPage(`${__dirname}/fixtures/app/pages/formatted/index`)
  expect(page.text()).toBe('¥1.5/1970')
  page.instance.setData({ 'cart.items[0].fen': 200 })
  expect(page.text()).toBe('¥2/1970')
  expect(page.updates).toEqual([{ 'cart.items[0].fen': 200 }])
})

test('closing a phone closes the pages that are still mounted on it', async () => {
  const own = createPhone(inlineCloud({})).install()
  const page = await mountPage('test/pages/fixtures/page')
  const leaving = page.instance.dbCancelToken()
  own.close()
  expect(leaving.cancelled).toBe(true)
})
