import { readFileSync } from 'node:fs'
import ts from 'typescript'
import { unit, useApps } from './apps'

const kit = useApps()
const loading = (body) => kit.open(unit('pages/a', '<canvas id="c"/>{{shown}}', `Page({ async onLoad() { ${body} } })`))

test("a mounted app's wx has all that WeChat's typings declare", async () => {
  const source = readFileSync(require.resolve('miniprogram-api-typings/types/wx/lib.wx.api.d.ts'), 'utf8')
  const find = (node) =>
    ts.isInterfaceDeclaration(node) && node.name.text === 'Wx' ? node : ts.forEachChild(node, find)
  const names = find(ts.createSourceFile('wx.d.ts', source, ts.ScriptTarget.Latest)).members.map(
    ({ name }) => name.text,
  )
  await loading('')
  expect(names.length).toBeGreaterThan(400)
  expect(names.filter((name) => !(name in wx))).toEqual([])
})

test.each([
  ['(await wx.getSystemInfo()).windowWidth', '375'],
  ['(await wx.getUserProfile({})).userInfo.nickName', '微信用户'],
  ["(await wx.openSetting()).authSetting['scope.userInfo']", 'true'],
  ['(await wx.requestPayment({})).errMsg', 'requestPayment:ok'],
  [
    "(wx.batchSetStorageSync([{ key: 'a', value: 1 }]), wx.getStorageSync('a') + wx.batchGetStorageSync(['a'])[0])",
    '2',
  ],
  [
    "(await wx.batchSetStorage({ kvList: [{ key: 'a', value: 1 }] }), await wx.batchGetStorage({ keyList: ['a'] })).dataList",
    '1',
  ],
  ['(await wx.stopPullDownRefresh(null)).errMsg', 'stopPullDownRefresh:ok'],
  ['wx.createAnimation().scale(2).step().export().actions.length', '0'],
  [
    "await new Promise((done) => wx.createSelectorQuery().select('#c').node(({ node }) => done(node.getContext('2d').measureText('ab').width)).exec())",
    '20',
  ],
  [
    "await new Promise((done) => this.createSelectorQuery().select('#none').boundingClientRect().exec(([box]) => done(String(box))))",
    'null',
  ],
])('%s is %s', async (expression, shown) => {
  expect((await loading(`this.setData({ shown: ${expression} })`)).text()).toBe(shown)
})

test("a test's own function wins, assigned before or after the mount", async () => {
  kit.phone.wx.getLaunchOptionsSync = () => ({ scene: 1011 })
  const page = await loading('this.ask = () => [wx.getLaunchOptionsSync().scene, wx.canIUse()]')
  kit.phone.wx.canIUse = () => false
  expect(page.instance.ask()).toEqual([1011, false])
})

test('a chosen photo is one of the files that the phone can upload', async () => {
  const page = await loading('this.setData({ shown: (await wx.chooseMedia()).tempFiles[0].tempFilePath })')
  expect([...kit.phone.files.keys()]).toEqual([page.text()])
})

test("getSystemInfo calls back at once, so a page finds what ColorUI's app.js has measured", async () => {
  const page = await kit.open({
    'app.js': 'App({ onLaunch() { wx.getSystemInfo({ success: (info) => (this.bar = info.statusBarHeight) }) } })',
    ...unit('pages/a', '{{bar}}', 'Page({ data: { bar: getApp().bar } })'),
  })
  expect(page.text()).toBe('44')
})

test("the file system reads and writes the phone's files", async () => {
  await loading('')
  const files = wx.getFileSystemManager()
  files.writeFileSync('wxfile://tmp/a', '拿铁')
  const { savedFilePath } = await wx.saveFile({ tempFilePath: 'wxfile://tmp/a' })
  expect([...kit.phone.files.keys()]).toEqual([savedFilePath])
  expect(files.readFileSync(savedFilePath, 'utf8')).toBe('拿铁')
  expect(files.readFileSync(savedFilePath).byteLength).toBe(6)
  const read = () =>
    new Promise((complete) => files.readFile({ filePath: savedFilePath, encoding: 'base64', complete }))
  expect(await read()).toEqual({ errMsg: 'readFile:ok', data: Buffer.from('拿铁').toString('base64') })
  files.unlinkSync(savedFilePath)
  expect(await read()).toEqual({ errMsg: expect.stringContaining('readFile:fail no such file') })
})

test("a component's router starts from the component, and its pageRouter from the page", async () => {
  const page = await kit.open({
    'app.json': { pages: ['pages/a', 'pages/b', 'parts/b'] },
    ...unit('pages/a', '<part id="p"/>', undefined, { usingComponents: { part: '/parts/part' } }),
    ...unit('parts/part', '', 'Component({})'),
    ...unit('pages/b', ''),
    ...unit('parts/b', ''),
  })
  const part = page.instance.selectComponent('#p')
  for (const router of [part.router, part.pageRouter]) await router.navigateTo({ url: './b?to=a/b' })
  expect(kit.phone.screen.navigations).toEqual(['navigateTo: /parts/b?to=a/b', 'navigateTo: /pages/b?to=a/b'])
})

test('hiding a loading indicator that is not showing fails nothing', async () => {
  const page = await loading(
    'wx.hideLoading(); wx.hideToast({ fail: ({ errMsg }) => this.setData({ shown: errMsg }) })',
  )
  expect(page.text()).toContain("toast can't be found")
})

test('a request to the internet times out, and a wait for it says how to answer it', async () => {
  jest.useFakeTimers()
  const page = await loading(
    "wx.request({ url: 'https://example.invalid/a', fail: ({ errMsg }) => this.setData({ shown: errMsg }) })",
  )
  await expect(page.waitFor('答', 10)).rejects.toThrow(/wx\.request to https:\/\/example\.invalid\/a.*phone\.wx/)
  await jest.advanceTimersByTimeAsync(60_000)
  expect(page.text()).toBe('request:fail timeout')
})
