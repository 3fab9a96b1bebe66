import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeBlock, codeBlocks } from '../support/markdown'
import { CHECKOUT, makeTemporaryFolder, npmInstall, publish, run, SHOP } from './pack'

const MINUTES = 60_000
const tool = (name) => join(CHECKOUT, 'node_modules/.bin', name)

let folder, published, equipped

beforeAll(() => {
  folder = makeTemporaryFolder()
  published = publish(folder)
  // The kit's optional peers go into a parent folder, so that each app's node_modules holds only what we bring.
  equipped = join(folder, 'equipped')
  mkdirSync(equipped)
  // The manual's own command, so these are the versions that a new user gets.
  npmInstall(equipped, '--ignore-scripts', ...codeBlocks('docs/en/testing.md')[0].text.split('.tgz ')[1].split(' '))
}, 10 * MINUTES)

afterAll(() => rmSync(folder, { recursive: true }))

function expectOneOrder(app) {
  const config = JSON.stringify({ testRegex: 'visit.js' })
  const report = run(app, [join(equipped, 'node_modules/.bin/jest'), '--config', config, '--json'], {
    timeout: 2 * MINUTES,
  })
  expect(JSON.parse(report)).toMatchObject({ numPassedTests: 1, numFailedTests: 0 })
}

describe.each(['tarball', 'gitUrl'])('installed from a %s', (source) => {
  let bare

  beforeAll(() => {
    bare = join(folder, source)
    cpSync(SHOP, bare, { recursive: true })
    npmInstall(bare, published[source])
  }, 10 * MINUTES)

  test('it pulls in nothing else', () => {
    const installed = readdirSync(join(bare, 'node_modules'), { recursive: true }).map(String)
    expect(installed.filter((path) => path.endsWith('package.json'))).toEqual(['wx-db-service/package.json'])
  })

  test('every entry loads with no other package, and touches no global', () => {
    const script = `
      const before = Reflect.ownKeys(globalThis)
      const kinds = [require('wx-db-service').dbRequest, require('wx-db-service/server').exactlyOnce,
        require('wx-db-service/testing').createPhone].map((value) => typeof value)
      console.log(JSON.stringify([kinds, Reflect.ownKeys(globalThis).filter((key) => !before.includes(key))]))`
    expect(JSON.parse(run(bare, ['node', '-e', script]))).toEqual([['function', 'function', 'function'], []])
  })

  test('an ES module imports each entry by name', () => {
    const script = `
      import { dbRequest } from 'wx-db-service'
      import { exactlyOnce } from 'wx-db-service/server'
      import { createPhone } from 'wx-db-service/testing'
      console.log(typeof dbRequest, typeof exactlyOnce, typeof createPhone)`
    expect(run(bare, ['node', '--input-type=module', '-e', script])).toBe('function function function\n')
  })

  test('the kit says which packages it is missing', () => {
    const script = `const kit = require('wx-db-service/testing'); kit.createPhone(kit.inlineCloud({})).install(); kit`
    const attempt = (call) => () => run(bare, ['node', '-e', `${script}.${call}`])
    expect(attempt(`createLocalCloud({ functionsRoot: 'cloudfunctions' })`)).toThrow(/npm install .*wx-server-sdk/)
  })

  test('a plain Node script mounts a page with no other package', () => {
    const script = `
      const { createPhone, inlineCloud, mountPage } = require('wx-db-service/testing')
      const phone = createPhone(inlineCloud({ countOrders: () => 7 })).install()
      mountPage('miniprogram/pages/order/index').then(async (page) => {
        await page.waitFor('订单数：7')
        console.log(phone.sends.length)
        phone.close()
      })`
    expect(run(bare, ['node', '-e', script])).toBe('1\n')
  })

  test('its types compile in a strict project that has no other typings', () => {
    const options = ['--noEmit', '--strict', '--module', 'node16', '--target', 'es2020', '--lib', 'es2020']
    expect(run(bare, [tool('tsc'), ...options, 'types.ts'])).toBe('')
  })

  test('a plain JavaScript shop turns five taps and a lost reply into one order', () => {
    const app = join(equipped, source)
    cpSync(bare, app, { recursive: true })
    expectOneOrder(app)
  })
})

test('the shop works from copied files, as the manual describes', () => {
  const app = join(equipped, 'copied')
  cpSync(SHOP, app, { recursive: true })
  run(app, ['tar', '-xzf', published.tarball])
  run(app, ['sh', '-ec', codeBlock('docs/en/start.md', 'copy')])
  // Only visit.js, which plays the buyer, may still reach the package.
  const edits = {
    'miniprogram/pages/order/index.js': ["'wx-db-service'", "'../../db-service/index'"],
    'miniprogram/pages/order/index.json': ['wx-db-service/', '/db-service/'],
    'cloudfunctions/placeOrder/index.js': ['wx-db-service/server', './wx-db-service/server'],
    'visit.js': ['wx-db-service/testing', './package/dist/testing'],
  }
  for (const [file, [from, to]] of Object.entries(edits))
    writeFileSync(join(app, file), readFileSync(join(app, file), 'utf8').replace(from, to))
  for (const part of ['miniprogram', 'server']) rmSync(join(app, 'package/dist', part), { recursive: true })
  expectOneOrder(app)
})

test(
  "the manual's ten lines test a page that is built with Vant, ES modules and the client database",
  () => {
    const app = join(equipped, 'cafe')
    cpSync(join(__dirname, 'cafe'), app, { recursive: true })
    npmInstall(app, published.tarball, '@vant/weapp')
    const { label, text } = codeBlocks('docs/en/testing.md').find(({ label }) => label === 'menu.test.js')
    writeFileSync(join(app, label), text)
    expect(text.split('\n').length).toBeLessThanOrEqual(10)
    const report = run(app, [join(equipped, 'node_modules/.bin/jest'), '--json'], { timeout: 2 * MINUTES })
    expect(JSON.parse(report)).toMatchObject({ numPassedTests: 1, numFailedTests: 0 })
  },
  5 * MINUTES,
)

test('publint finds nothing', () => {
  expect(run(folder, [tool('publint'), 'run', published.tarball, '--strict', '--level', 'warning'])).toContain(
    'All good',
  )
})

test('the types resolve under every module setting', () => {
  expect(run(folder, [tool('attw'), published.tarball, '--no-definitely-typed'])).toContain('No problems found')
})
