import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import express, { type ErrorRequestHandler, type RequestHandler } from 'express'
import _ from 'lodash'
import { createLocalCloud } from '../../testing/cloud/index'
import type { FunctionCall } from '../../testing/cloud/types'
import { bundleApp, bundlePanel } from './bundle'

const ROOT = join(__dirname, '../..')
const OPENID = 'preview-user'
/** The functions that the panel's walk-through calls first, which are warmed up at the start. */
const STORY_FUNCTIONS = ['getHomeData', 'createOrder']

/** Any web page can make the browser call a loopback port, and DNS rebinding can give that port a foreign name. */
const ownOriginOnly: RequestHandler = (request, response, next) => {
  const { host = '', origin, 'sec-fetch-site': site = 'none', 'sec-fetch-dest': destination } = request.headers
  const ownHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host)
  const ownOrigin = origin === undefined || origin === `http://${host}`
  const followedLink = request.method === 'GET' && request.path === '/' && destination === 'document'
  if (ownHost && ownOrigin && (site === 'none' || site === 'same-origin' || followedLink)) return next()
  response.status(403).type('text').send('The preview answers only its own pages, on 127.0.0.1.')
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its four parameters
const plainErrors: ErrorRequestHandler = (error: Error & { status?: number }, _request, response, _next) => {
  console.error(error.message)
  response
    .status(error.status ?? 500)
    .type('text')
    .send(error.message)
}

/** Serves the panel, the mini-program and a bridge to a new local cloud. */
export async function startPreview(port: number) {
  const cloud = await createLocalCloud({ functionsRoot: join(ROOT, 'cloudfunctions') })
  const miniprogram = join(ROOT, 'miniprogram')

  const app = express().use(ownOriginOnly)
  app.get('/panel.js', async (_request, response) => response.type('js').send(await bundlePanel()))
  // Compiled for each launch, so the relaunch button picks up an edit.
  app.get('/host/app.js', async (_request, response) => response.type('js').send(await bundleApp(miniprogram)))
  app.get('/orders', async (_request, response) => response.json(await cloud.read('orders')))
  app.post('/call', express.json({ limit: '6mb' }), async (request, response) => {
    try {
      response.json({ reply: await cloud.callFunction(request.body as FunctionCall, { openid: OPENID }) })
    } catch (error) {
      response.json({ error: { ...(error as object), message: (error as Error).message } })
    }
  })
  app.use('/host/images', express.static(join(miniprogram, 'images')))
  app.use('/host', express.static(join(__dirname, 'host')))
  app.use(express.static(join(__dirname, 'panel')), plainErrors)

  const server = app.listen(port, '127.0.0.1')
  const close = _.once(async () => {
    server.close()
    server.closeAllConnections()
    await cloud.close()
  })
  try {
    await once(server, 'listening')
    // Starting a process would look like a slow network, and the first calls on 良好 would be hedged.
    await Promise.allSettled(STORY_FUNCTIONS.map((name) => cloud.callFunction({ name })))
  } catch (error) {
    await close()
    throw error
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, cloud, close }
}
