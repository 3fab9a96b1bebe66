import { once } from 'node:events'
import { createServer } from 'node:http'
import { fresh, PATIENT, RECEIPTS, ticket, useCloud } from './support'

const world = useCloud({ rows: [{ _id: 'counter', n: 0 }], [RECEIPTS]: [] })
let tag, heard, url
const server = createServer((request, response) => {
  heard.push(request.method)
  setTimeout(() => response.end(), 20)
})

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  url = `http://127.0.0.1:${server.address().port}/print?secret=1`
})
afterAll(() => void server.close().closeAllConnections())
beforeEach(() => {
  tag = fresh()
  heard = []
})

const send = (effect, data = {}, caller?) =>
  world.call('effects', { action: 'write', effect, tag, url, ...ticket(tag), ...data }, caller)
const rows = () => world.find('rows', { tag })
const openapiCalls = () => world.cloud.openapi.calls.filter(({ data }) => JSON.stringify(data).includes(tag))

/** Sends while a killed call holds the counter, so that the handler runs more than once. */
async function sendThroughConflict(effect) {
  const orphan = { action: 'write', effect: 'none', tag: 'orphan', counts: true }
  await expect(world.call('effects', orphan, { fault: { killAfter: 3 } })).rejects.toThrow('-504003')
  const freed = world
    .sees(({ error }) => error === 'DATABASE_TRANSACTION_CONFLICT')
    .then(world.cloud.expireTransactions)
  const [reply] = await Promise.all([send(effect, { counts: true, ...ticket(tag, PATIENT) }), freed])
  expect(reply.status).toBe('done')
}

describe.each(['message', 'unawaitedMessage'])('a message (%s)', (effect) => {
  test('goes once, however often the handler runs and the call is sent', async () => {
    await sendThroughConflict(effect)
    await send(effect, { counts: true })
    expect(openapiCalls()).toMatchObject([{ api: 'subscribeMessage.send' }])
  })

  test('does not go for a refusal', async () => {
    await send(effect, { refuses: true })
    expect(openapiCalls()).toEqual([])
  })
})

test('a message goes when the commit landed and its reply was lost', async () => {
  expect(await send('message', {}, { fault: { dropReply: 4 } })).toMatchObject({ result: { errCode: 0 } })
  expect(openapiCalls()).toHaveLength(1)
})

test('a content check is answered at once, and is not made again by a rerun', async () => {
  await sendThroughConflict('check')
  expect(openapiCalls()).toHaveLength(1)
  tag = fresh()
  world.cloud.openapi.script('security.msgSecCheck', { errCode: 87014, errMsg: 'risky content' })
  expect(await send('check')).toMatchObject({ result: 'caught' })
})

const HAS_FETCH = !process.env.LOCAL_CLOUD_NODE

test.each([
  ['logistics', 'openapi.logistics.addOrder'],
  ['pay', 'cloudPay.unifiedOrder'],
  ['callFunction', 'cloud.callFunction'],
  ['upload', 'cloud.uploadFile'],
  ['deleteFile', 'cloud.deleteFile'],
  ['post', /HTTP POST to 127.0.0.1:\d+\/print cannot/],
  ['afterCommitOfResult', 'takes a function'],
  ...(HAS_FETCH ? [['fetchPut', 'HTTP PUT']] : []),
])('%s is refused by name before it has any effect, although the handler catches that', async (effect, name) => {
  expect(await send(effect)).toMatchObject({ outcome: 'not-applied', message: expect.stringMatching(name) })
  expect([await rows(), heard, world.cloud.cloudPay.calls, await world.cloud.files.list()]).toEqual([[], [], [], []])
})

test('a GET is free, and a write that follows an unawaited one is part of the transaction', async () => {
  await send('writeAfterGet')
  expect([await rows(), heard]).toMatchObject([[{}, {}], ['GET']])
  expect(world.cloud.logs.filter(({ text }) => text.includes('a write to rows'))).toEqual([])
})

test('outside() lets anything go, and no rollback undoes it', async () => {
  expect(await send('postOutside')).toMatchObject({ status: 'done' })
  expect(heard).toEqual(['POST'])
  tag = fresh()
  await send('writeOutside', { refuses: true })
  expect(await rows()).toMatchObject([{ outside: true }])
})

test('afterCommit() runs once before the reply, and one that fails is logged and stops nothing', async () => {
  await sendThroughConflict('afterCommit')
  expect(heard).toEqual(['POST'])
  expect(world.cloud.logs.at(-1).text).toContain('the printer is off')
})

test('a call with no token is not restricted before its first write', async () => {
  await world.call('effects', { action: 'read', effect: 'callFunction', tag })
  expect(await rows()).toMatchObject([{ byHelper: true }])
})
