import { once } from 'node:events'
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { bundleApp } from '../../tools/preview/bundle'
import { runPreview } from './preview-process'

describe('npm start', () => {
  let preview, url
  beforeAll(async () => void (url = await (preview = runPreview()).url))
  afterAll(() => preview.stop())

  async function ask(path, headers = {}, body?) {
    const options = { method: body ? 'POST' : 'GET', headers: { 'content-type': 'application/json', ...headers } }
    const [response] = await once(request(url + path, options).end(body), 'response')
    return { status: response.statusCode, body: await text(response) }
  }

  test('prints a loopback address, and serves the compiled sample and its functions there', async () => {
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/)
    expect((await ask('host/app.js')).body).toContain('确认订单')
    expect((await ask('call', { origin: url.slice(0, -1) }, '{"name":"getHomeData"}')).body).toContain('云南保山')
  })

  test.each([
    { origin: 'https://example.com' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { host: 'example.com' },
    { host: 'localhost.example.com' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'iframe' },
  ])('refuses requests with %j', async (headers) => {
    const order = JSON.stringify({ name: 'createOrder', data: { goodsId: 'house', quantity: 1 } })
    const replies = [await ask('call', headers, order), await ask('orders', headers), await ask('', headers)]
    expect(replies.map((reply) => reply.status)).toEqual([403, 403, 403])
    expect((await ask('orders')).body).toBe('[]')
  })

  test('opens from a link on another site', async () => {
    expect((await ask('', { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' })).status).toBe(200)
  })

  test('answers a malformed call with an error, and goes on', async () => {
    expect((await ask('call', {}, '{')).status).toBe(400)
    expect((await ask('call', {}, '{"name":"nothing"}')).body).toContain('-501000')
  })

  test('names the cause when PORT is taken or is no port', async () => {
    expect(await runPreview(new URL(url).port).exit).toEqual({
      code: 1,
      output: expect.stringContaining('another port'),
    })
    expect(await runPreview('http').exit).toEqual({ code: 1, output: expect.stringContaining('PORT must be') })
  })

  test('ends by itself, with code 0, on Ctrl+C', async () => {
    expect((await preview.stop()).code).toBe(0)
  })
})

test.each([
  ['pages/home/index.wxml', '\n<view>', 'pages/home/index.wxml:2:'],
  ['pages/home/index.wxss', '@import "other.wxss";', 'does not support @import'],
])('compiling a faulty %s names the fault', async (file, source, message) => {
  const root = mkdtempSync(join(tmpdir(), 'sample-app-'))
  cpSync('miniprogram', root, { recursive: true })
  writeFileSync(join(root, file), source)
  await expect(bundleApp(root).finally(() => rmSync(root, { recursive: true }))).rejects.toThrow(message)
})
