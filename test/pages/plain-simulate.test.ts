/** @jest-environment jsdom */
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import simulate from 'miniprogram-simulate'
import { createPhone, inlineCloud } from 'wx-db-service/testing'

const root = join(__dirname, '../..')

test('miniprogram-simulate alone draws a load in <request-state>, up to its first result', async () => {
  const id = simulate.load(join(root, 'test/pages/fixtures/component'), { compiler: 'simulate', rootPath: root })
  const phone = createPhone(inlineCloud({ list: () => ({ rows: ['a1'] }) })).install()
  jest.spyOn(console, 'warn').mockImplementation(() => {})
  const page = simulate.render(id)
  page.attach(document.createElement('div'))
  const text = () => page.dom.textContent.replace(/\s+/g, '')

  phone.script({ error: -504002, delay: 200 })
  const paging = { items: (result) => result.rows, next: () => null }
  const loading = page.instance.dbLoad('list', 'list', {}, { paging, hedgeAfter: false })
  await nextTurn()
  expect(text()).toBe('加载中')
  await loading
  expect(text()).toBe('出了点问题，请稍后再试再试一次')
  await page.instance.dbReload('list')
  expect(text()).toBe('a1没有更多了')
  page.detach()
  phone.close()
})
