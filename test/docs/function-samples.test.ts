import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createLocalCloud, createPhone, createRealm } from 'wx-db-service/testing'
import { writeFiles } from '../support/files'
import { loadSample, sample } from './manual'

/** The manual's function, and what it leaves to the reader. */
const FILES = {
  'api/index.js': sample('cloudfunctions/api/index.js'),
  'api/routes.js': `
    const table = (name) => require('wx-server-sdk').database().collection(name)
    exports.listOrders = async () => ({ code: 0, data: (await table('orders').get()).data })
    exports.sendCode = async ({ to }) => ({ code: 0, data: await table('codes').add({ data: { to } }) })`,
  'wire/index.js': `
    const cloud = require('wx-server-sdk')
    cloud.init()
    exports.main = require('wx-db-service/server').exactlyOnce(cloud, ({ item }) => ({ placed: item }))`,
}
const UNHEARD = { error: -501001, ran: true }
const functionsRoot = mkdtempSync(join(tmpdir(), 'manual-'))
let cloud, phone, api

beforeAll(async () => {
  writeFiles(functionsRoot, FILES)
  const goods = Object.entries({ tea: 5, cake: 5, pie: 0 }).map(([_id, stock]) => ({ _id, stock }))
  cloud = await createLocalCloud({ functionsRoot, collections: { goods, orders: [], codes: [] } })
})
afterAll(async () => {
  await cloud.close()
  rmSync(functionsRoot, { recursive: true })
})

beforeEach(() => {
  phone = createPhone(cloud)
  const client = createRealm(phone).load(require.resolve('wx-db-service'))
  loadSample('envelope.js', client)
  api = loadSample('api.js', client).api
})
afterEach(() => phone.close())

describe('the migrated app', () => {
  test('places one order when a reply is lost, and lists it without the envelope', async () => {
    phone.script(UNHEARD)
    const { result } = await api('createOrder', { item: 'tea' })
    const orders = (await api('listOrders')).result.filter(({ item }) => item === 'tea')
    expect(orders).toMatchObject([{ _id: result.orderId }])
  })

  test('runs an unchanged handler once when a reply is lost', async () => {
    phone.script(UNHEARD)
    expect(await api('sendCode', { to: '138' })).toMatchObject({ replayed: true })
    expect(await cloud.read('codes')).toHaveLength(1)
  })

  test('cancels an order once, and only for its owner', async () => {
    const { orderId: id } = (await api('createOrder', { item: 'cake' })).result
    const asStranger = cloud.callFunction({ name: 'api', data: { action: 'cancelOrder', id } }, { openid: 'stranger' })
    await expect(asStranger).rejects.toMatchObject({ errMsg: expect.stringContaining('订单无法取消') })
    phone.script(UNHEARD)
    expect(await api('cancelOrder', { id })).toMatchObject({ replayed: true })
    await expect(api('cancelOrder', { id })).rejects.toMatchObject({ businessCode: 'NOT_OPEN' })
  })

  test('tells the user why an order was refused', async () => {
    const refusal = { businessCode: 'SOLD_OUT', outcome: 'not-applied', userMessage: '已售罄' }
    await expect(api('createOrder', { item: 'pie' })).rejects.toMatchObject(refusal)
  })

  test('gives a release with no token its envelope, and a failed call for a refusal', async () => {
    const order = (item) => phone.wx.cloud.callFunction({ name: 'api', data: { action: 'createOrder', item } })
    expect((await order('cake')).result).toEqual({ code: 0, data: { orderId: expect.any(String) } })
    await expect(order('pie')).rejects.toMatchObject({ errMsg: expect.stringContaining('-504002') })
  })
})

test('the request in formats.md, sent twice, gets the reply there', async () => {
  const send = () => cloud.callFunction({ name: 'wire', data: JSON.parse(sample('request')) })
  await send()
  expect((await send()).result).toEqual(JSON.parse(sample('reply')))
})
