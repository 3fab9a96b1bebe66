import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative, resolve } from 'node:path'
import { isSdkTooOld } from '../../cli/dependencies'

const SERVER = readFileSync(require.resolve('wx-db-service/server'), 'utf8')
const OLDER = '// wx-db-service 0.0.9: the server half.\n'
const FIRST_RELEASE = '"use strict";\nvar __defProp = Object.defineProperty;\n\n// server/exactly-once.ts\n'
const APP = {
  'project.config.json': '\uFEFF{ "cloudfunctionRoot": "云函数/" }',
  'package.json': '{}',
  'miniprogram/app.json': '{}',
  'miniprogram/package.json': '{}',
  '云函数/order/index.js': '',
  '云函数/order/package.json': '{ "dependencies": { "wx-server-sdk": "~2.1.2" } }',
  '云函数/list/index.js': '',
}
let app

function create(files) {
  app = mkdtempSync(join(tmpdir(), 'app-'))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(app, name)), { recursive: true })
    writeFileSync(join(app, name), text)
  }
}
afterEach(() => rmSync(app, { recursive: true, force: true }))

function contents() {
  const entries = readdirSync(app, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  const files = entries.map(({ parentPath, name }) => join(parentPath, name))
  return Object.fromEntries(files.map((file) => [relative(app, file), readFileSync(file, 'utf8')]))
}

const command = (args, cwd = '.') =>
  spawnSync(process.execPath, [resolve('dist/cli/index.js'), ...args], { cwd: join(app, cwd), encoding: 'utf8' })

test.each([
  ['order', '.'],
  ['order', 'miniprogram'],
  ['云函数/order/', '.'],
  ['.', '云函数/order'],
])('adds one file to the function "%s", from %s, and says so', (name, cwd) => {
  create(APP)
  const { status, stdout } = command(['server', name], cwd)
  expect([status, contents()]).toEqual([0, { ...APP, '云函数/order/wx-db-service/server.js': SERVER }])
  expect(stdout).toMatch(
    /server\.js: added[^]*raise wx-server-sdk from ~2.1.2[^]*require\('\.\/wx-db-service\/server'\)/,
  )
  expect(command(['server', name], cwd).stdout).toContain('already up to date')
})

test('with no name, updates every copy and adds none', () => {
  const copies = { '云函数/order/wx-db-service/server.js': OLDER, '云函数/list/db-service.js': FIRST_RELEASE }
  const others = { '云函数/own/index.js': '', '云函数/own/db-service.js': 'the app’s own' }
  create({ ...APP, ...copies, ...others })
  expect(command(['server']).stdout).toMatch(/db-service\.js: updated from 0\.1\.0[^]*server\.js: updated from 0\.0\.9/)
  const updated = Object.fromEntries(Object.keys(copies).map((name) => [name, SERVER]))
  expect(contents()).toEqual({ ...APP, ...updated, ...others })
})

test.each([
  [['server', 'order', 'odrer'], '"odrer" is not a cloud function'],
  [['server', '.'], '"." is not a cloud function'],
  [['server', 'miniprogram'], 'is not a cloud function'],
  [['server', 'order', 'list'], 'is not the server half'],
  [['server', '--force'], 'Usage'],
  [[], 'Usage'],
])('refuses %j and changes nothing', (args, message) => {
  const files = { ...APP, '云函数/list/wx-db-service/server.js': 'the app’s own' }
  create(files)
  const { status, stderr } = command(args)
  expect([status, contents()]).toEqual([1, files])
  expect(stderr).toContain(message)
})

test('says so when there is nothing to update', () => {
  create(APP)
  expect(command(['server']).stdout).toContain('No function has a copy')
})

test('knows which declared SDK versions are too old', () => {
  const old = ['1.8.3', '^1.0.0', '~2.5.3', '2.6.2']
  expect([...old, '^2.1.0', '~2.6.1', '2.6.3', '~4.0.2', 'latest', undefined].filter(isSdkTooOld)).toEqual(old)
})
