import { writeFiles } from '../support/files'
import { start, until, writeFolder } from './harness'

const pid = () => process.pid
const isRunning = (pid) => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

describe('faults', () => {
  let cloud
  beforeAll(async () => {
    cloud = await start({ collections: { steps: [] } })
  })

  const threeWrites = async ({ db }, tag) => {
    const errors = []
    for (const n of [1, 2, 3])
      await db
        .collection('steps')
        .add({ data: { tag, n } })
        .catch(({ errCode }) => errors.push([n, errCode]))
    return errors
  }
  const written = async (tag) => (await cloud.read('steps')).filter((step) => step.tag === tag).map(({ n }) => n)

  test.each([
    [{ killBefore: 1 }, []],
    [{ killBefore: 3 }, [1, 2]],
    [{ killAfter: 1 }, [1]],
    [{ killAfter: 3 }, [1, 2, 3]],
  ])('%j ends the process and leaves %j', async (fault, expected) => {
    const victim = await cloud.run(pid)
    const tag = JSON.stringify(fault)
    await expect(cloud.run(threeWrites, tag, { fault })).rejects.toThrow('-504003  | errMsg: Invoking task timed out')
    await until(() => !isRunning(victim))
    expect(await written(tag)).toEqual(expected)
  })

  test('a dropped reply fails one request that has taken effect', async () => {
    expect(await cloud.run(threeWrites, 'drop', { fault: { dropReply: 2 } })).toEqual([[2, -501001]])
    expect(await written('drop')).toEqual([1, 2, 3])
  })

  test('a fault that was never reached does not pass to the next call', async () => {
    await cloud.run(threeWrites, 'far', { fault: { killBefore: 4 } })
    expect(await cloud.run(threeWrites, 'next')).toEqual([])
  })

  test('an instance stays warm until a cold start', async () => {
    const visits = () => (globalThis.visits = (globalThis.visits ?? 0) + 1)
    expect([
      await cloud.run(visits),
      await cloud.run(visits),
      await cloud.run(visits, null, { fault: { coldStart: 1 } }),
    ]).toEqual([1, 2, 1])
  })

  test('work that a handler did not await still lands', async () => {
    await cloud.run(({ db }) => void db.collection('steps').add({ data: { tag: 'late', n: 1 } }))
    await until(async () => (await written('late')).length)
    expect(await written('late')).toEqual([1])
  })

  test('requests are counted and described', async () => {
    const before = cloud.requests.count
    await cloud.run(({ db }) => db.runTransaction((tx) => tx.collection('none').doc('a').get()).catch(() => {}))
    expect(cloud.requests.count - before).toBe(3)
    expect(cloud.requests.log.slice(-3)).toMatchObject([
      { name: 'run', action: 'startTransaction' },
      {
        action: 'getDocument',
        collection: 'none',
        transactionId: expect.any(String),
        error: 'DATABASE_COLLECTION_NOT_EXIST',
      },
      { action: 'abortTransaction' },
    ])
  })
})

describe('the time limit', () => {
  const limit = 'exports.main = (event, context) => context.time_limit_in_ms'
  const busyFor = (ms) => `for (const end = Date.now() + ${ms}; Date.now() < end; );`
  const functionsRoot = writeFolder({
    'plain/index.js': limit,
    'configured/index.js': limit,
    'configured/config.json': '\uFEFF{ "timeout": 20, "permissions": { "openapi": [] } }',
    'spin/index.js': 'exports.main = () => { for (;;); }',
    'spin/config.json': '{ "timeout": 20 }',
    'slowToLoad/index.js': `${busyFor(1500)} exports.main = () => 'loaded'`,
    'caller/index.js': `const cloud = require('wx-server-sdk'); cloud.init(); exports.main = () => cloud.callFunction({ name: 'slowToLoad' })`,
  })
  let call
  beforeAll(async () => {
    const cloud = await start({ functionsRoot, timeLimit: { spin: 100, slowToLoad: 1000, caller: 1000 } })
    call = async (name) => (await cloud.callFunction({ name })).result
  })

  test('is 3 s whatever config.json says', async () => {
    expect([await call('plain'), await call('configured')]).toEqual([3000, 3000])
  })

  test('stops even an endless loop', async () => {
    await expect(call('spin')).rejects.toThrow(/timed out after 0.1 seconds. Deploying does not apply the timeout/)
  })

  test('leaves out loading, for the function and for its caller', async () => {
    expect(await call('caller')).toMatchObject({ result: 'loaded' })
  })
})

describe('the pool', () => {
  test('queues beyond its bound, and gives each caller an instance to itself', async () => {
    const cloud = await start({ maxInstances: 2 })
    const slowly = async ({ cloud }) => {
      await new Promise((resolve) => setTimeout(resolve, 5))
      return [process.pid, cloud.getWXContext().OPENID]
    }
    const openids = Array.from({ length: 20 }, (_, n) => `o-${n}`)
    const answers = await Promise.all(openids.map((openid) => cloud.run(slowly, null, { openid })))
    expect(answers.map(([, openid]) => openid)).toEqual(openids)
    expect(new Set(answers.map(([pid]) => pid)).size).toBe(2)
  })

  test('runs 200 calls at once on a few processes, each with its own user, requests and log', async () => {
    const cloud = await start({ maxInstances: 200, maxProcesses: 2, collections: { arrived: [] } })
    const meet = async ({ cloud, db }) => {
      globalThis.waiting ??= []
      await db.collection('arrived').add({ data: {} })
      await new Promise(
        (resolve) => globalThis.waiting.push(resolve) === 100 && globalThis.waiting.forEach((go) => go()),
      )
      console.log(cloud.getWXContext().OPENID)
    }
    const call = { name: 'run', data: { code: String(meet) } }
    const replies = await Promise.all(
      Array.from({ length: 200 }, (_, n) => cloud.callFunction(call, { openid: `o-${n}` })),
    )
    const logged = new Map(cloud.logs.map(({ requestID, text }) => [requestID, text]))
    expect(replies.map(({ requestID }) => logged.get(requestID))).toEqual(replies.map((_, n) => `o-${n}`))
    expect(new Set(cloud.requests.log.map(({ requestID }) => requestID)).size).toBe(200)
  })

  test('kills a call without harm to those that would share its process', async () => {
    const cloud = await start({ maxInstances: 3, maxProcesses: 1, collections: { go: [] } })
    const wait = async ({ db }) => {
      while (!(await db.collection('go').count()).total);
      return 'done'
    }
    const waiting = [cloud.run(wait), cloud.run(wait)]
    await expect(cloud.run(wait, null, { fault: { killAfter: 1 } })).rejects.toThrow('-504003')
    await cloud.insert('go', [{}])
    expect(await Promise.all(waiting)).toEqual(['done', 'done'])
  })

  test('cuts off a call that runs out of time in a shared process, and lets the other finish', async () => {
    const functionsRoot = writeFolder({
      'wait/index.js': `const cloud = require('wx-server-sdk'); cloud.init()
        exports.main = async ({ first }) => {
          if (first) await new Promise((resolve) => (globalThis.wake = resolve))
          else await cloud.callFunction({ name: 'gate' }).then(() => globalThis.wake())
          await cloud.database().collection('done').add({ data: { first } })
        }`,
      'gate/index.js': `const { existsSync } = require('fs'); while (!existsSync('open')); exports.main = () => {}`,
    })
    // Loading the gate is not counted against its caller, which so outlasts the first call.
    const cloud = await start({ functionsRoot, maxInstances: 2, maxProcesses: 1, timeLimit: undefined })
    const [first, second] = [true, false].map((first) => cloud.callFunction({ name: 'wait', data: { first } }))
    await expect(first).rejects.toThrow('timed out')
    writeFiles(functionsRoot, { 'gate/open': '' })
    await second
    expect(await cloud.read('done')).toMatchObject([{ first: false }])
  })

  test('retires an idle instance to make room for another function', async () => {
    const main = 'exports.main = () => process.pid'
    const cloud = await start({
      maxInstances: 1,
      functionsRoot: writeFolder({ 'a/index.js': main, 'b/index.js': main }),
    })
    const [a, b] = [await cloud.callFunction({ name: 'a' }), await cloud.callFunction({ name: 'b' })]
    await until(() => !isRunning(a.result))
    expect(isRunning(b.result)).toBe(true)
  })

  test('lets a function call itself when full, but not for ever', async () => {
    const cloud = await start({ maxInstances: 1 })
    const countDown = async ({ cloud, event }, n) =>
      n && 1 + (await cloud.callFunction({ name: 'run', data: { code: event.code, input: n - 1 } })).result
    expect(await cloud.run(countDown, 2)).toBe(2)
    await expect(cloud.run(countDown, -1)).rejects.toThrow('more than 8 functions deep')
  })

  test('on close, ends its processes and rejects running, queued and later calls', async () => {
    const cloud = await start({ maxInstances: 1 })
    const instance = await cloud.run(pid)
    const hang = () => new Promise(() => console.log('hanging'))
    const calls = [cloud.run(hang), cloud.run(hang), cloud.run(hang, null, { fault: { coldStart: 600_000 } })]
    const errors = Promise.all(calls.map((call) => call.catch(({ message }) => message)))
    await until(() => cloud.logs.length)
    await cloud.close()
    expect(isRunning(instance)).toBe(false)
    expect(await errors).toEqual(Array(3).fill(expect.stringContaining('The local cloud is closed')))
    await expect(cloud.run(pid)).rejects.toThrow('The local cloud is closed')
  })
})
