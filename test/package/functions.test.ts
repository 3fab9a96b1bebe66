import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { createLocalCloud } from 'wx-db-service/testing'
import { makeTemporaryFolder } from './pack'

const names = readdirSync('cloudfunctions').filter((name) => existsSync(`cloudfunctions/${name}/package.json`))

let root, cloud

beforeAll(async () => {
  root = makeTemporaryFolder()
  for (const name of names)
    cpSync(`cloudfunctions/${name}`, join(root, name), {
      recursive: true,
      filter: (path) => !path.endsWith('node_modules'),
    })
  cloud = await createLocalCloud({ functionsRoot: root })
})
afterAll(async () => {
  await cloud.close()
  rmSync(root, { recursive: true })
})

// The local cloud would lend a function any package that it lacks, so a bundler looks for what it requires.
test.each(names)('%s needs only its folder and the SDK that it declares', (name) => {
  const folder = join(root, name)
  const declared = Object.keys(require(join(folder, 'package.json')).dependencies)
  expect(declared).toEqual(['wx-server-sdk'])
  const options = { bundle: true, write: false, metafile: true, platform: 'node', external: declared } as const
  const { metafile } = buildSync({ ...options, absWorkingDir: folder, entryPoints: ['index.js'] })
  expect(Object.keys(metafile.inputs).filter((file) => file.startsWith('..'))).toEqual([])
})

test.each(names)('%s answers or refuses a user who sends no data', async (name) => {
  const { errMsg } = await cloud.callFunction({ name }).catch((error) => error)
  expect(errMsg).toMatch(/callFunction:ok|BusinessError|cloud console/)
})

test('the copies take an order in an empty environment', async () => {
  const { result: home } = await cloud.callFunction({ name: 'getHomeData', data: { city: '上海' } })
  const data = { goodsId: home.goods[0]._id, quantity: 2 }
  await cloud.callFunction({ name: 'createOrder', data })
  expect(await cloud.read('orders')).toEqual([expect.objectContaining(data)])
})
