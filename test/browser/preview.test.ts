import { launchChromium } from '../../tools/preview/chromium'
import { runPreview } from '../pages/preview-process'

const STALE = '数据可能不是最新'
const GOODS = '云南保山 小粒咖啡'
let preview, browser, page, app, faults

const shown = (text) => app.getByText(text).filter({ visible: true }).first()
const button = (name) => app.getByRole('button', { name }).first()
const press = (name) => page.getByRole('button', { name }).click()
const network = (name) => page.getByLabel(name).check()
const lastCall = () => page.locator('.call').first()
const orders = async () => (await page.request.get(`${await preview.url}orders`)).json()

beforeAll(async () => {
  preview = runPreview()
  browser = await launchChromium()
})
afterAll(() => Promise.all([browser?.close(), preview.stop()]))

beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1240, height: 800 } })
  app = page.frameLocator('#app')
  faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()))
  await page.goto(await preview.url)
  await shown(GOODS).waitFor()
})

afterEach(async () => {
  await page.close()
  expect(faults).toEqual([])
})

test('shows the retrying banner over the content while the cloud is down, and the retries in the timeline', async () => {
  await network('云端故障')
  await press('下拉刷新')
  await shown('网络不稳定，正在重试').waitFor()
  expect(await shown(GOODS).isVisible()).toBe(true)
  await lastCall().getByText('等待').first().waitFor()
  await network('良好')
  await shown('网络不稳定，正在重试').waitFor({ state: 'hidden' })
  await page.locator('.ending.running').waitFor({ state: 'detached' })
  expect(await lastCall().innerText()).toMatch(/出错[^]*等待[^]*重试/)
})

test('shows stale data after an offline relaunch, and refreshes by itself on reconnecting', async () => {
  await network('断网')
  await press('重启小程序')
  await shown(STALE).waitFor()
  expect([await shown(GOODS).isVisible(), await shown('1 分钟内更新').isVisible()]).toEqual([true, true])
  await lastCall().getByText('改用缓存').waitFor()
  await network('良好')
  await shown(STALE).waitFor({ state: 'hidden' })
  await lastCall().getByText('成功').waitFor()
})

test('loads a page that was opened offline, on reconnecting', async () => {
  await network('断网')
  await button('咖啡志').click()
  await shown('网络已断开').waitFor()
  await network('良好')
  await shown('第一次手冲').waitFor()
  expect(await shown('网络已断开').count()).toBe(0)
})

test('makes one order of five taps and a lost reply', async () => {
  await button('购买').click()
  await press('丢掉下一个响应')
  const box = await button('提交订单').boundingBox()
  for (let tap = 0; tap < 5; tap++) await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2)
  // The order is in the database while the phone is still waiting.
  await page.locator('#count', { hasText: '1 笔' }).waitFor()
  expect(await button('正在提交').isVisible()).toBe(true)
  await shown('下单成功').waitFor()
  await lastCall().getByText('成功').waitFor()
  expect(await lastCall().innerText()).toMatch(/createOrder[^]*响应丢了[^]*云端认出重复/)
  expect(await orders()).toHaveLength(1)
  await button('查看我的订单').click()
  await shown('待发货').waitFor()
  expect(await app.getByText('待发货').count()).toBe(1)
})

test('shows the hedge that rescues a read whose reply is lost', async () => {
  await press('丢掉下一个响应')
  await press('下拉刷新')
  await lastCall().getByText('补发').first().waitFor()
  await lastCall().getByText('成功').waitFor()
  expect(await lastCall().innerText()).toMatch(/响应丢了[^]*补发[^]*收到响应/)
})

test('pages by scrolling, searches by typing, and lets a slot replace the standard view', async () => {
  await button('咖啡志').click()
  await shown('加载更多').scrollIntoViewIfNeeded()
  await shown('曼特宁与湿刨法').waitFor()
  await app.getByRole('textbox').pressSequentially('摩卡')
  await shown('曼特宁与湿刨法').waitFor({ state: 'hidden' })
  await shown('摩卡壶的正确用法').waitFor()
  await app.getByRole('textbox').fill('<b>奶茶')
  await shown('没有找到相关文章').waitFor()
  const standard = app.getByText('暂无内容')
  expect([await standard.count(), await standard.isVisible()]).toEqual([1, false])
})

test('refreshes on a drag down, and goes back from a page', async () => {
  const box = await shown('本周新烘').boundingBox()
  await page.mouse.move(box.x + 10, box.y)
  await page.mouse.down()
  await page.mouse.move(box.x + 10, box.y + 120)
  await page.mouse.up()
  await page.locator('.call').nth(1).waitFor()
  await button('购买').click()
  expect(await app.locator('#title').innerText()).toBe('确认订单')
  await button('返回').click()
  expect(await app.locator('#title').innerText()).toBe('晨雾咖啡')
})
