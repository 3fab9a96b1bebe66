import { inlineCloud } from 'wx-db-service/testing'
import { createShelf, KINDS, paging, usePhone } from './harness'

describe.each(KINDS)('a paged list in a %s', (kind) => {
  const shelf = createShelf()
  const kit = usePhone(() => inlineCloud({ list: shelf.list }))
  const asked = () => kit.phone.sends.map(({ data }) => `${data.tag}${data.page ?? 1}`)
  const load = (tag, cache: unknown = true) =>
    page.instance.dbLoad('list', 'list', { tag }, { paging, cache, hedgeAfter: false })
  let page

  async function scroll() {
    await page.reachBottom()
    await kit.pass()
  }

  beforeEach(async () => {
    shelf.edition = ''
    page = await kit.open(`test/pages/fixtures/${kind}`)
    void load('a')
    await kit.pass()
  })

  test("sends the first page's rows once, in `items` and not in `result`", () => {
    expect(JSON.stringify(page.updates).match(/a\d/g)).toEqual(['a1', 'a2'])
    expect(page.data.list.result).toEqual({ rows: [], next: 2 })
  })

  test('appends each page, sends only its rows, and stops after the last', async () => {
    await scroll()
    page.updates.length = 0
    await scroll()
    expect(JSON.stringify(page.updates).match(/a\d/g)).toEqual(['a5', 'a6'])
    await scroll()
    expect(page.text()).toBe('a1a2a3a4a5a6没有更多了')
    expect(asked()).toEqual(['a1', 'a2', 'a3'])
  })

  test('starts again from the first page when the account has changed', async () => {
    require('wx-db-service').configure({ account: 'bob' })
    shelf.edition = 'b'
    await scroll()
    expect(page.data.list.items).toEqual(['a1b', 'a2b'])
  })

  test('can live under a key that is a path', async () => {
    await page.instance.dbLoad('tabs[0].list', 'list', { tag: 'b' }, { paging })
    await page.instance.dbLoadMore('tabs[0].list')
    expect(page.data.tabs[0].list).toMatchObject({ status: 'success', items: ['b1', 'b2', 'b3', 'b4'] })
  })

  test('logs rows that are not a list, and the page goes on', async () => {
    const logged = jest.spyOn(console, 'error').mockImplementation(() => {})
    await page.instance.dbLoad('other', 'list', {}, { paging: { ...paging, items: (result) => result } })
    await scroll()
    expect(logged).toHaveBeenCalled()
    expect(page.data.list.items).toHaveLength(4)
  })

  test('asks again for a failed page, and appends it once', async () => {
    kit.phone.script({ error: -504002 })
    await scroll()
    expect(page.text()).toBe('a1a2加载失败，再试一次')
    await scroll()
    expect(page.text()).toBe('a1a2a3a4加载更多')
    expect(asked()).toEqual(['a1', 'a2', 'a2'])
  })

  test('loads one page for two reach-bottom events', async () => {
    kit.phone.script({ delay: 200 })
    page.instance.onReachBottom()
    page.instance.onReachBottom()
    await scroll()
    expect(page.text()).toBe('a1a2加载中')
    await kit.pass(1000)
    expect(page.text()).toBe('a1a2a3a4加载更多')
    expect(asked()).toEqual(['a1', 'a2'])
  })

  test.each([
    ['a new filter', () => load('b'), 'b1*b2*'],
    ['a pull-down', () => page.pullDown(), 'a1*a2*'],
  ])('discards the page in flight after %s', async (_, restart, rows) => {
    kit.phone.script({ replyDelay: 200 })
    await scroll()
    shelf.edition = '*'
    void restart()
    await kit.pass(1000)
    expect(page.text()).toBe(`${rows}加载更多`)
  })

  test('never puts a cached later page under a fresh first page', async () => {
    await scroll()
    shelf.edition = '*'
    await page.pullDown()
    await kit.pass()
    kit.phone.faults = () => 'unavailable'
    await scroll()
    await kit.pass(16_000)
    expect(page.text()).toBe('a1*a2*加载失败，再试一次')
  })

  test('never leaves a page that followed a cached first page under the fresh one', async () => {
    shelf.edition = '*'
    kit.phone.script({ delay: 200 })
    void load('a')
    await kit.pass()
    expect(page.text()).toContain('a1a2')
    await scroll()
    await kit.pass(1000)
    expect(page.text()).toMatch(/^a1\*a2\*(a3\*a4\*)?加载更多$/)
  })

  test('pages through what was cached together while offline', async () => {
    await scroll()
    kit.phone.setOnline(false)
    void load('a')
    await kit.pass()
    await scroll()
    expect([page.data.list.status, page.texts('.row').join('')]).toEqual(['stale', 'a1a2a3a4'])
  })

  test('asks the cloud for the pages after a fresh first one, even within their ttl', async () => {
    void load('b', { ttl: 60_000 })
    await kit.pass()
    await scroll()
    shelf.edition = '*'
    await page.pullDown()
    await kit.pass()
    await scroll()
    expect(page.text()).toBe('b1*b2*b3*b4*加载更多')
  })

  test('shrinks to one page on pull-down, and pages on from there', async () => {
    await scroll()
    await scroll()
    await page.pullDown()
    await kit.pass()
    expect(page.text()).toBe('a1a2加载更多')
    await scroll()
    expect(page.text()).toBe('a1a2a3a4加载更多')
  })

  test('fetches a page that failed offline when the network returns', async () => {
    kit.phone.setOnline(false)
    await scroll()
    await kit.pass(20_000)
    expect(page.data.list.more).toBe('error')
    kit.phone.setOnline(true)
    await kit.pass(1000)
    expect(page.text()).toBe('a1a2a3a4加载更多')
  })
})
