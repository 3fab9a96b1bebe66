import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createLocalCloud } from 'wx-db-service/testing'
import { makeTemporaryFolder, npmInstall, publish, run } from './pack'

const MINUTES = 60_000
const MANIFEST = JSON.stringify({ name: 'order', dependencies: { 'wx-server-sdk': '~2.6.3' } })
const MAIN = `
const cloud = require('wx-server-sdk')
const { exactlyOnce } = require('./wx-db-service/server')
cloud.init()
const db = cloud.database()
exports.main = exactlyOnce(cloud, () => db.collection('orders').add({ data: { sdk: cloud.version } }))`

let folder, tarball

function createFunction(path) {
  mkdirSync(path, { recursive: true })
  writeFileSync(join(path, 'package.json'), MANIFEST)
  writeFileSync(join(path, 'index.js'), MAIN)
  return path
}

beforeAll(() => {
  folder = makeTemporaryFolder()
  ;({ tarball } = publish(folder))
}, 10 * MINUTES)
afterAll(() => rmSync(folder, { recursive: true }))

test(
  'the packed command equips a function that then installs only its SDK, as the cloud does',
  async () => {
    const app = join(folder, 'app')
    const order = createFunction(join(app, 'cloudfunctions/order'))
    npmInstall(app, tarball)
    expect(run(app, ['npx', '--no', 'wx-db-service', 'server', 'order'])).toContain('server.js: added')
    rmSync(join(app, 'node_modules'), { recursive: true })
    expect(readFileSync(join(order, 'package.json'), 'utf8')).toBe(MANIFEST)
    npmInstall(order, '--ignore-scripts')

    const cloud = await createLocalCloud({ functionsRoot: join(app, 'cloudfunctions'), collections: { orders: [] } })
    try {
      const call = { name: 'order', data: { __dbs: { v: 1, token: 't', call: 'c', resend: false } } }
      await cloud.callFunction(call)
      await cloud.callFunction(call)
      expect(await cloud.read('orders')).toMatchObject([{ sdk: '2.6.3' }])
    } finally {
      await cloud.close()
    }
  },
  10 * MINUTES,
)

test(
  'the package installs beside the SDK that the official template pins, and an older driver of the function’s own',
  () => {
    const pinned = createFunction(join(folder, 'pinned'))
    npmInstall(pinned, '--ignore-scripts', 'mongodb@4')
    npmInstall(pinned, '--ignore-scripts', tarball)
    expect(run(pinned, ['npm', 'ls', 'wx-server-sdk'])).toContain('wx-server-sdk@2.6.3')
  },
  10 * MINUTES,
)
