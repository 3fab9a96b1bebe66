// Every attempt aims at this file's own mocks, so a broken guard would reach them and nothing else.
// 0.0.0.0 is no loopback address to the guard, yet the system would deliver it to the mock.
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { start, writeFolder } from './harness'

let contacts
let cloud
let mock
const web = createServer((_, response) => response.end('reached')).on('connection', () => contacts++)
const pipe = createServer().on('connection', () => contacts++)
const udp = createSocket('udp4').on('message', () => contacts++)

beforeAll(async () => {
  const path = join(writeFolder({}), 'mock.sock')
  const servers = [web.listen(0, '127.0.0.1'), pipe.listen(path), udp.bind(0, '127.0.0.1')]
  await Promise.all(servers.map((server) => once(server, 'listening')))
  mock = { port: web.address().port, path, udp: udp.address().port }
  cloud = await start({ collections: { goods: [] } })
})
beforeEach(() => (contacts = 0))
afterAll(() => {
  web.closeAllConnections()
  for (const server of [web, pipe, udp]) server.close()
})

/** Resolves to what the attempt gave, or to the message of its error or of that error's cause. */
const attempt = (code) =>
  cloud.run(
    `async (kit, mock) => {
      const opened = (emitter) => new Promise((resolve, reject) => emitter.on('error', reject).on('connect', resolve).on('response', resolve))
      try { return await (${code})({ ...kit, ...mock, opened }) } catch (error) { return (error.cause ?? error).message }
    }`,
    mock,
  )

test.each(['127.0.0.1', 'localhost'])('%s can be reached', async (host) => {
  expect(await attempt(`({ port }) => fetch('http://${host}:' + port).then((reply) => reply.text())`)).toBe('reached')
  expect(contacts).toBe(1)
})

test.each([
  ['fetch', ({ port }) => fetch(`http://0.0.0.0:${port}`)],
  ['http', ({ require, opened, port }) => opened(require('http').get({ host: '0.0.0.0', port }))],
  ['https', ({ require, opened, port }) => opened(require('https').get({ host: '0.0.0.0', port }))],
  [
    'http2',
    ({ require, opened, port }) =>
      opened(
        require('http2')
          .connect(`http://0.0.0.0:${port}`)
          .on('error', () => {})
          .request(),
      ),
  ],
  ['net', ({ require, opened, port }) => opened(require('net').connect(port, '0.0.0.0'))],
  [
    'a bare socket',
    ({ require, opened, port }) => opened(new (require('net').Socket)().connect(String(port), '0.0.0.0')),
  ],
  ['a socket file', ({ require, opened, path }) => opened(require('net').connect(path))],
  [
    'the SDK, pointed elsewhere',
    ({ cloud, port }) => {
      const other = cloud.createNewInstance({ serviceUrl: `http://0.0.0.0:${port}` })
      return other.database().collection('goods').get()
    },
  ],
  ['dns.lookup', ({ require }) => require('util').promisify(require('dns').lookup)('0.0.0.0')],
  ['dns.promises.lookup', ({ require }) => require('dns/promises').lookup('0.0.0.0')],
  [
    'a resolver',
    ({ require, udp }) => {
      const resolver = new (require('dns/promises').Resolver)({ timeout: 100, tries: 1 })
      resolver.setServers([`127.0.0.1:${udp}`])
      return resolver.resolve4('shop.test')
    },
  ],
  ['UDP', ({ require, udp }) => require('dgram').createSocket('udp4').send('x', udp, '127.0.0.1')],
  ['another program', ({ require }) => require('child_process').spawn(process.execPath, ['-v']).pid],
  ['another program, awaited', ({ require }) => require('child_process').execFileSync(process.execPath, ['-v'])],
  ['a thread', ({ require }) => new (require('worker_threads').Worker)('', { eval: true }).threadId],
  ['a thread, by import', `async () => new (await import('node:worker_threads')).Worker('', { eval: true }).threadId`],
])('%s is refused, and logged', async (_, code) => {
  const logged = cloud.logs.length
  expect(await attempt(code)).toContain('a function can reach only loopback')
  expect(cloud.logs.slice(logged)).toContainEqual(expect.objectContaining({ text: expect.stringContaining('refuses') }))
  expect(contacts).toBe(0)
})

test('a name is refused before it is looked up, and localhost needs no look-up', async () => {
  const dial = async ({ require, opened, port }) => {
    const asked = []
    const lookup = (host, options, done) => done(null, [{ address: '127.0.0.1', family: 4 }], asked.push(host))
    const reach = (host) =>
      opened(require('net').connect({ host, port, lookup })).then(
        () => 'reached',
        ({ code }) => code,
      )
    return [await reach('shop.test'), await reach('127.0.0.1.test'), await reach('localhost'), asked]
  }
  expect(await attempt(dial)).toEqual(['ERR_LOOPBACK_ONLY', 'ERR_LOOPBACK_ONLY', 'reached', []])
})

test('the gateway is on loopback, and answers only its instances', async () => {
  const url = new URL(await cloud.run(() => JSON.parse(process.env.TCB_CONTEXT_CNFG).URL))
  const body = JSON.stringify({ action: 'database.calculateDocument', collectionName: 'goods' })
  expect(url.hostname).toBe('127.0.0.1')
  expect(await (await fetch(url, { method: 'POST', body })).json()).toMatchObject({ data: { total: 0 } })
  await expect(fetch(`${url.origin}/admin`, { method: 'POST', body })).rejects.toThrow()
})
