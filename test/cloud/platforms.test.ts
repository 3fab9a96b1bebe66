// The ways in which one environment differs from another, and the promises that a cloud can be told to break.
import { createPhone, inlineCloud } from 'wx-db-service/testing'
import { start, writeFolder } from './harness'

describe('identity on a warm instance', () => {
  const users = ({ cloud, context }) => [cloud.getWXContext().OPENID, context.environment, context.environ]
  async function afterAUser(options, caller) {
    const cloud = await start(options)
    await cloud.run(users, null, { openid: 'o-1' })
    return cloud.run(users, null, caller)
  }

  test.each([{ source: 'wx_trigger' }, { openid: '' }])('is stale for %j, but not in its context', async (caller) => {
    const [openid, environment, environ] = await afterAUser({}, caller)
    expect(openid).toBe('o-1')
    for (const variables of [environment, environ]) {
      expect(variables).toContain('TCB_SOURCE')
      expect(variables).not.toContain('OPENID')
    }
  })

  test('comes in context.environ on an older runtime', async () => {
    expect(await afterAUser({ callVariables: 'environ' }, { openid: 'o-2' })).toEqual([
      'o-2',
      null,
      expect.stringContaining(';WX_OPENID=o-2;'),
    ])
  })

  test('is stale in the context too, or missing from it, when that is broken', async () => {
    expect((await afterAUser({ broken: ['call-identity'] }, { openid: '' }))[1]).toContain('"WX_OPENID":"o-1"')
    expect(await afterAUser({ broken: ['call-variables'] }, { openid: '' })).toEqual(['o-1', null, null])
  })
})

describe('a promise of the database', () => {
  const collections = { c: ['a', 'b', 'c', 'd'].map((_id) => ({ _id, n: 0 })) }
  const findBroken = async ({ db }) => {
    const fails = (promise) =>
      promise.then(
        () => false,
        () => true,
      )
    const write = (scope, id, n) => scope.collection('c').doc(id).update({ data: { n } })
    const read = async (scope, id) => (await scope.collection('c').doc(id).get()).data.n
    const [first, second, third] = [
      await db.startTransaction(),
      await db.startTransaction(),
      await db.startTransaction(),
    ]
    await write(first, 'a', 1)
    const conflicts = await fails(write(second, 'a', 2))
    await write(first, 'b', 1)
    await first.rollback()
    await read(third, 'c')
    await write(db, 'c', 1)
    const { stats } = await db
      .collection('c')
      .where({ _id: 'd', n: 9 })
      .update({ data: { n: 1 } })
    const kept = {
      conflicts,
      rollback: (await read(db, 'b')) === 0,
      snapshots: (await read(third, 'c')) === 0,
      'unique-ids': await fails(db.collection('c').add({ data: { _id: 'd' } })),
      'update-counts': stats.updated === 0,
    }
    return Object.keys(kept).filter((name) => !kept[name])
  }

  test.each([[[]], [['conflicts']], [['rollback']], [['snapshots']], [['unique-ids']], [['update-counts']]])(
    'is broken only as %j says',
    async (broken) => expect(await (await start({ collections, broken })).run(findBroken)).toEqual(broken),
  )
})

test('on PostgreSQL a missing document is a system error, which leaves the transaction open', async () => {
  const cloud = await start({ collections: { c: [] }, missingDocument: 'error' })
  const seen = await cloud.run(({ db }) =>
    db.runTransaction(async (tx) => {
      const error = await tx
        .collection('c')
        .doc('a')
        .get()
        .catch(({ errCode, message }) => [errCode, message])
      await tx.collection('c').add({ data: { _id: 'a' } })
      return [...error, (await db.collection('c').where({ _id: 'b' }).get()).data]
    }),
  )
  expect(seen).toEqual([-501001, 'document.get:fail -501001 resource system error. Document not found', []])
  expect(await cloud.read('c')).toEqual([{ _id: 'a' }])
})

test('with no collections listed, any exists, and creating it is still an error only the second time', async () => {
  const seen = await (
    await start()
  ).run(async ({ db }) => {
    const create = () =>
      db.createCollection('c').then(
        () => 'created',
        () => 'refused',
      )
    await db.collection('c').add({ data: {} })
    return [await create(), await create(), (await db.collection('c').count()).total]
  })
  expect(seen).toEqual(['created', 'refused', 1])
})

test('the rate limit counts calls and database requests together, over any second', async () => {
  let now = 0
  const cloud = await start({ rateLimit: 3, clock: { now: () => now } })
  const counts = ({ db }) =>
    Promise.all(
      [1, 2, 3].map(() =>
        db
          .collection('c')
          .count()
          .then(
            () => 'ok',
            ({ message }) => message,
          ),
      ),
    )
  expect((await cloud.run(counts)).sort()).toEqual([expect.stringContaining('EXCEED_RATELIMIT'), 'ok', 'ok'])
  now = 999
  await expect(cloud.run(() => 1)).rejects.toThrow('errCode: -501024')
  await expect(createPhone(cloud).wx.cloud.database().collection('c').get()).rejects.toMatchObject({ errCode: -501024 })
  now = 1000
  expect(await cloud.run(() => 1)).toBe(1)
})

test('a container hears who calls, and its absence or its throw is an HTTP status', async () => {
  const containers = { echo: (request) => ({ data: request }), broken: () => Promise.reject(new Error('down')) }
  const { callContainer } = createPhone(inlineCloud({}, { containers }), { openid: 'ann' }).wx.cloud
  const forged = { 'X-WX-SERVICE': 'echo', 'X-WX-OPENID': 'bo' }
  expect(await callContainer({ path: '/a', method: 'post', header: forged, data: { n: 1 } })).toMatchObject({
    statusCode: 200,
    data: { path: '/a', method: 'POST', header: { 'x-wx-openid': 'ann' }, data: { n: 1 } },
  })
  expect(await callContainer({ service: 'broken' })).toMatchObject({ statusCode: 500, data: 'Error: down' })
  expect(await callContainer({ service: 'other' })).toMatchObject({ statusCode: 404 })
})

test('latency counts against the time limit, and does not hold up closing', async () => {
  const cloud = await start({ collections: { c: [] }, latency: 600_000, timeLimit: 500 })
  await expect(cloud.run(({ db }) => db.collection('c').add({ data: {} }))).rejects.toThrow('-504003')
  expect(await cloud.read('c')).toEqual([])
  await cloud.close()
})

test.each([
  ['wx-server-sdk-2', '2.6.3'],
  ['wx-server-sdk-3', '3.'],
  ['wx-server-sdk', '4.'],
])('functions run on %s, unless they have installed their own', async (sdk, version) => {
  const main = `exports.main = () => require('wx-server-sdk').version`
  const functionsRoot = writeFolder({
    'own/index.js': main,
    'own/node_modules/wx-server-sdk/index.js': `exports.version = 'own'`,
  })
  const [cloud, other] = [await start({ sdk, collections: { c: [{}] } }), await start({ sdk, functionsRoot })]
  const [used, total] = await cloud.run(async ({ cloud, db }) => [
    cloud.version,
    (await db.collection('c').count()).total,
  ])
  expect([used.startsWith(version), total]).toEqual([true, 1])
  expect((await other.callFunction({ name: 'own' })).result).toBe('own')
})

test('a Node program that cannot be run fails the call, and the cloud still closes', async () => {
  const cloud = await start({ node: `${writeFolder({ node: '' })}/node` })
  await expect(cloud.run(() => 1)).rejects.toThrow('EACCES')
  await cloud.close()
})

test('functions run on the Node program that is named', async () => {
  const node = `${writeFolder({ node: `#!/bin/sh\nCHOSEN=yes exec '${process.execPath}' "$@"` })}/node`
  require('node:fs').chmodSync(node, 0o755)
  expect(await (await start({ node })).run(() => process.env.CHOSEN)).toBe('yes')
})
