import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createLocalCloud } from 'wx-db-service/testing'
import { makeTemporaryFolder, run } from './pack'

const names = readdirSync('cloudfunctions').filter((name) => existsSync(`cloudfunctions/${name}/package.json`))

/** Takes any use. The real SDK must not be loaded outside the local cloud, since it then calls a metadata host. */
const INERT_SDK = `const inert = new Proxy(function () {}, {
  get: (_, key) => (key === '__esModule' ? false : inert), apply: () => inert })
module.exports = { init: inert, database: inert, getWXContext: inert }`

let root

beforeAll(() => {
  root = makeTemporaryFolder()
  for (const name of names) cpSync(`cloudfunctions/${name}`, join(root, 'deployed', name), { recursive: true })
  mkdirSync(join(root, 'inert/node_modules'), { recursive: true })
  writeFileSync(join(root, 'inert/node_modules/wx-server-sdk.js'), INERT_SDK)
})
afterAll(() => rmSync(root, { recursive: true }))

test.each(names)('%s loads from its folder alone, with only the SDK that it declares', (name) => {
  const alone = join(root, 'inert', name)
  cpSync(`cloudfunctions/${name}`, alone, { recursive: true, filter: (path) => !path.endsWith('node_modules') })
  expect(Object.keys(require(join(alone, 'package.json')).dependencies)).toEqual(['wx-server-sdk'])
  expect(run(alone, ['node', '-p', "typeof require('./').main"])).toBe('function\n')
})

test('the copies take an order in an empty environment', async () => {
  const cloud = await createLocalCloud({ functionsRoot: join(root, 'deployed') })
  try {
    const { result: home } = await cloud.callFunction({ name: 'getHomeData', data: { city: '上海' } })
    const data = { goodsId: home.goods[0]._id, quantity: 2 }
    await cloud.callFunction({ name: 'createOrder', data })
    expect(await cloud.read('orders')).toEqual([expect.objectContaining(data)])
  } finally {
    await cloud.close()
  }
})
