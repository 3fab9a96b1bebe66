import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { lexer } from 'marked'
import { startCloud, ticket } from './support'

/** What the page's shorter samples leave to the reader. */
const PRELUDE = `
const cloud = require('wx-server-sdk')
const { exactlyOnce, sweepReceipts } = require('wx-db-service/server')
cloud.init()
const placeOrder = async ({ item }, { db }) => (await db.collection('orders').add({ data: { item } }))._id
const creditWallet = placeOrder
const listOrders = () => 'orders'
`
const page = readFileSync(join(__dirname, '../../docs/exactly-once.md'), 'utf8')
const [whole, ...parts] = lexer(page).filter(({ lang }) => lang === 'js')
const functionsRoot = mkdtempSync(join(tmpdir(), 'manual-'))
let cloud

beforeAll(async () => {
  const sources = [whole.text, ...parts.map(({ text }) => PRELUDE + text)]
  const names = ['first', 'routed', 'keyed', 'sweep']
  expect(sources).toHaveLength(names.length)
  names.forEach((name, index) => {
    mkdirSync(join(functionsRoot, name))
    writeFileSync(join(functionsRoot, name, 'index.js'), sources[index])
  })
  cloud = await startCloud({ functionsRoot, collections: { goods: [{ _id: 'first', stock: 5 }], orders: [] } })
})
afterAll(async () => {
  await cloud.close()
  rmSync(functionsRoot, { recursive: true })
})

test.each([
  ['first', ticket('t')],
  ['routed', { action: 'createOrder', ...ticket('t') }],
  ['keyed', { outTradeNo: 'A1' }],
])('the manual’s %s sample takes effect once when it is called twice', async (name, data) => {
  const call = () => cloud.callFunction({ name, data: { item: name, ...data } })
  await call()
  await call()
  expect((await cloud.read('orders')).filter(({ item }) => item === name)).toHaveLength(1)
})

test('the manual’s timer function runs', async () => {
  expect((await cloud.callFunction({ name: 'sweep' })).result).toEqual({ removed: 0, done: true })
})
