import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createLocalCloud } from 'wx-db-service/testing'

const names = readdirSync('cloudfunctions').filter((name) => !name.endsWith('.ts'))
let functionsRoot, cloud, tokens

// Each function runs from a copy of its own folder, with nothing of the repository around it.
beforeAll(() => {
  functionsRoot = mkdtempSync(join(tmpdir(), 'sample-functions-'))
  for (const name of names) {
    mkdirSync(join(functionsRoot, name))
    for (const file of ['index.js', 'package.json', 'config.json'])
      cpSync(join('cloudfunctions', name, file), join(functionsRoot, name, file))
  }
  tokens = 0
})
afterAll(() => rmSync(functionsRoot, { recursive: true }))

const start = async (collections = {}) =>
  void (cloud = await createLocalCloud({ functionsRoot, collections, timeLimit: 20_000 }))
const call = async (name, data, caller?) => (await cloud.callFunction({ name, data }, caller)).result
const ticket = () => ({ __dbs: { v: 1, token: `token-${++tokens}`, call: 'call', resend: false } })
const stockOf = async (id) => (await cloud.read('goods')).find((goods) => goods._id === id).stock

async function readAll(name, data, caller?) {
  const pages = [await call(name, data, caller)]
  while (pages.at(-1).next) pages.push(await call(name, { ...data, after: pages.at(-1).next }, caller))
  return pages.map((page) => page.rows)
}

test("no function has an index.ts beside its index.js, which is reported to break DevTools' upload", () => {
  expect(names).toEqual(expect.arrayContaining(['checkPlatform', 'createOrder']))
  for (const name of names) expect(readdirSync(join('cloudfunctions', name))).not.toContain('index.ts')
})

describe('an empty environment', () => {
  afterEach(() => cloud.close())

  test('gets its goods once, whole, while first calls race', async () => {
    await start()
    const homes = await Promise.all([1, 2, 3].map(() => call('getHomeData', { city: '上海' })))
    expect(homes.map((home) => home.goods.length)).toEqual([6, 6, 6])
  })

  test('takes its first order in six database requests, as it does any other', async () => {
    await start()
    await call('getHomeData', {})
    for (const stock of [198, 196]) {
      const before = cloud.requests.count
      expect((await call('createOrder', { goodsId: 'house', quantity: 2, ...ticket() })).status).toBe('done')
      expect([cloud.requests.count - before, await stockOf('house')]).toEqual([6, stock])
    }
    await call('getHomeData', {}, { fault: { coldStart: 0 } })
    expect(await stockOf('house')).toBe(196)
  })

  test('is finished by the next call when seeding is killed halfway', async () => {
    await start()
    await expect(call('getHomeData', {}, { fault: { killAfter: 4 } })).rejects.toThrow('-504003')
    expect((await cloud.read('goods')).length).toBeLessThan(6)
    expect((await call('getHomeData', {})).goods).toHaveLength(6)
  })

  test("leaves a collection alone when it holds the owner's rows", async () => {
    await start({ goods: [{ _id: 'tea', name: '龙井', price: 100, stock: 1 }] })
    expect((await call('getHomeData', {})).goods.map((goods) => goods._id)).toEqual(['tea'])
  })
})

describe('a running shop', () => {
  beforeAll(() => start().then(() => call('getHomeData', {})))
  afterAll(() => cloud.close())

  test('pages through every article once, newest first', async () => {
    const pages = await readAll('getArticles', { keyword: '' })
    expect(pages.map((rows) => rows.length)).toEqual([10, 10, 4])
    expect(pages.flat().map((row) => row._id)).toEqual(Array.from({ length: 24 }, (_, i) => `article-${i + 1}`))
  })

  test('keeps a search across its pages', async () => {
    const pages = await readAll('getArticles', { keyword: ' 冲 ' })
    const wanted = (await cloud.read('articles')).filter((row) => (row.topic + row.title + row.summary).includes('冲'))
    expect(pages.flat()).toHaveLength(wanted.length)
    expect((await readAll('getArticles', { keyword: '。' })).map((rows) => rows.length)).toEqual([10, 10, 4])
  })

  test.each(['.*', '(', '[', '\\', '^手', '咖|茶'])('takes the keyword %s as text', async (keyword) => {
    expect((await call('getArticles', { keyword })).rows).toEqual([])
  })

  test.each([
    [{ keyword: { $ne: '' } }, 'keyword'],
    [{ keyword: '长'.repeat(31) }, 'keyword'],
    [{ after: { _id: { $gt: '' }, createdAt: 1 } }, 'after'],
  ])('refuses the search %j by name', async (data, field) => {
    await expect(call('getArticles', data)).rejects.toThrow(`\`${field}\` must be`)
  })

  test("charges the database's price, and orders once for one token", async () => {
    const data = { goodsId: 'huila', quantity: 2, price: 1, total: 1, openid: 'victim', ...ticket() }
    const first = await call('createOrder', data, { openid: 'ann' })
    expect((await call('createOrder', data, { openid: 'ann' })).result).toEqual(first.result)
    expect(await cloud.read('orders')).toEqual([{ ...first.result, total: 18_500, openid: 'ann' }])
    expect(await stockOf('huila')).toBe(43)
  })

  test.each([
    ...[0, -1, 1.5, 11, '1', null].map((quantity) => [{ goodsId: 'house', quantity }, 'BAD_QUANTITY']),
    ...['', 7, { $ne: '' }, undefined].map((goodsId) => [{ goodsId, quantity: 1 }, 'BAD_GOODS']),
    [{ goodsId: 'tea', quantity: 1 }, 'NO_SUCH_GOODS'],
    [{ goodsId: 'geisha', quantity: 4 }, 'OUT_OF_STOCK'],
  ])('refuses the order %j with %s, and changes nothing', async (data, businessCode) => {
    const before = [await cloud.read('goods'), await cloud.read('orders')]
    expect(await call('createOrder', { ...data, ...ticket() })).toMatchObject({ businessCode, outcome: 'not-applied' })
    expect([await cloud.read('goods'), await cloud.read('orders')]).toEqual(before)
  })

  test("lists only the caller's orders, and loses none that share a time across pages", async () => {
    const mine = Array.from({ length: 20 }, (_, i) => ({ _id: `order-${10 + i}`, openid: 'bob', createdAt: 5 }))
    await cloud.insert('orders', [...mine, { _id: 'other', openid: 'eve', createdAt: 5 }])
    const pages = await readAll('getMyOrders', { openid: 'eve' }, { openid: 'bob' })
    expect(pages).toHaveLength(2)
    expect(pages.flat()).toEqual(mine.reverse())
  })

  test('neither shows nor places orders for a caller that is no mini-program', async () => {
    // The instances are left with a user's identity in their environment.
    await call('getMyOrders', {}, { openid: 'bob' })
    const caller = { source: 'wx_http' }
    await expect(call('getMyOrders', {}, caller)).rejects.toThrow('must be called from the mini-program')
    const reply = await call('createOrder', { goodsId: 'house', quantity: 1, ...ticket() }, caller)
    expect(reply.businessCode).toBe('NO_USER')
  })

  test('saves and unsaves an article, for its reader alone', async () => {
    const save = (saved) => call('saveArticle', { articleId: 'article-2', saved, ...ticket() }, { openid: 'ann' })
    const savedFor = async (caller) =>
      (await call('getArticles', {}, caller)).rows.filter((row) => row.saved).map((row) => row._id)
    await save(true)
    await save(true)
    expect(await savedFor({ openid: 'ann' })).toEqual(['article-2'])
    expect([await savedFor({ source: 'wx_http' }), await savedFor({ openid: 'bob' })]).toEqual([[], []])
    expect([(await save(false)).status, (await save(false)).status]).toEqual(['done', 'done'])
    expect(await savedFor({ openid: 'ann' })).toEqual([])
  })

  test.each([
    [{ articleId: { $ne: '' }, saved: true }, 'BAD_ARTICLE'],
    [{ articleId: 'article-1', saved: 'yes' }, 'BAD_ARTICLE'],
    [{ articleId: 'article-99', saved: true }, 'NO_SUCH_ARTICLE'],
  ])('refuses the save %j with %s', async (data, businessCode) => {
    expect(await call('saveArticle', { ...data, ...ticket() })).toMatchObject({ businessCode, outcome: 'not-applied' })
  })

  test('sweeps an expired receipt and keeps the live ones', async () => {
    await cloud.insert('db_service_receipts', [{ _id: 'old', expiresAt: new Date(0) }])
    expect(await call('sweepReceipts', {}, { source: 'wx_trigger' })).toEqual({ removed: 1, done: true })
  })
})
