import { start, until } from '../harness'

let cloud
let now = 0
let name
let made = 0
beforeAll(async () => {
  cloud = await start({ clock: { now: () => now } })
})
beforeEach(() =>
  cloud.insert((name = `stock${++made}`), [
    { _id: 'a', n: 0 },
    { _id: 'b', n: 0 },
  ]),
)
afterEach(() => cloud.expireTransactions())

/** Runs code with short names for work on this test's collection, in a transaction or on `db`. */
const run = (code, caller?) =>
  cloud.run(
    `({ db, _ }, name) => (${code})({
      db,
      on: (scope) => scope.collection(name),
      get: (scope, id) => scope.collection(name).doc(id).get().then(({ data }) => data.n, (error) => error.errMsg),
      inc: (scope, id) => scope.collection(name).doc(id).update({ data: { n: _.inc(1) } }),
      failure: (promise) => promise.then(() => 'none', ({ errCode, code, message }) => ({ errCode, code, message })),
    })`,
    name,
    caller,
  )
const stock = async () => Object.fromEntries((await cloud.read(name)).map(({ _id, n }) => [_id, n]))
const failed = (text) => ({ errCode: -501001, message: expect.stringContaining(text) })
const increment = ({ db, inc }) => db.runTransaction((tx) => inc(tx, 'a'))
const orphanLock = () => expect(run(increment, { fault: { killAfter: 2 } })).rejects.toThrow('-504003')

test('writes show inside at once, and outside after the commit', async () => {
  const seen = await run(async ({ db, on, get, inc }) => {
    const tx = await db.startTransaction()
    await inc(tx, 'a')
    await on(tx).add({ data: { _id: 'c', n: 7 } })
    await on(tx).doc('b').remove()
    const seen = [(await on(tx).get()).data, await get(db, 'a'), await get(db, 'b')]
    await tx.commit()
    return seen
  })
  expect(seen).toEqual([
    [
      { _id: 'a', n: 1 },
      { _id: 'c', n: 7 },
    ],
    0,
    0,
  ])
  expect(await stock()).toEqual({ a: 1, c: 7 })
})

test('a rollback undoes everything but a where().update(), which escapes', async () => {
  await run(async ({ db, on, inc }) => {
    const tx = await db.startTransaction()
    await inc(tx, 'a')
    await on(tx)
      .where({ _id: 'b' })
      .update({ data: { n: 5 } })
    await tx.rollback()
  })
  expect(await stock()).toEqual({ a: 0, b: 5 })
})

test('reads keep to the snapshot of the first operation', async () => {
  const seen = await run(async ({ db, on, get, inc }) => {
    const tx = await db.startTransaction()
    await inc(db, 'a')
    await get(tx, 'a')
    await inc(db, 'a')
    await on(db).doc('b').remove()
    await on(db).add({ data: { _id: 'c' } })
    return (await on(tx).orderBy('_id', 'asc').get()).data
  })
  expect(seen).toEqual([
    { _id: 'a', n: 1 },
    { _id: 'b', n: 0 },
  ])
})

test('the second writer conflicts at once, and its transaction is dead', async () => {
  const errors = await run(async ({ db, inc, failure }) => {
    const [first, second] = [await db.startTransaction(), await db.startTransaction()]
    await inc(first, 'a')
    await inc(second, 'b')
    return [await failure(inc(second, 'a')), await failure(second.commit()), await failure(first.commit())]
  })
  const dead = { code: 'DATABASE_TRANSACTION_FAIL', message: expect.stringContaining('TransactionNotExist') }
  expect(errors).toEqual([failed('TransactionConflict'), dead, 'none'])
  expect(await stock()).toEqual({ a: 1, b: 0 })
})

test('a write over a change made since the snapshot conflicts, and runTransaction does not retry it', async () => {
  const error = await run(({ db, get, inc, failure }) =>
    failure(
      db.runTransaction(async (tx) => {
        await get(tx, 'a')
        await inc(db, 'a')
        await inc(tx, 'a')
      }),
    ),
  )
  expect(error).toEqual(failed('TransactionConflict'))
  expect(await stock()).toEqual({ a: 1, b: 0 })
})

test('an id held by an open transaction is a conflict, and a committed one a duplicate', async () => {
  const errors = await run(async ({ db, on, failure }) => {
    const add = async (_id) => failure(on(await db.startTransaction()).add({ data: { _id } }))
    return [await add('c'), await add('c'), await add('a')]
  })
  expect(errors).toEqual([
    'none',
    failed('TransactionConflict'),
    { errCode: -502001, message: expect.stringContaining('E11000') },
  ])
})

test('operations sent together are refused as busy, every time', async () => {
  const rounds = await run(async ({ db, get }) => {
    const rounds = []
    for (let round = 0; round < 20; round++) {
      const tx = await db.startTransaction()
      rounds.push((await Promise.all([get(tx, 'a'), get(tx, 'b')])).sort())
      await tx.rollback()
    }
    return rounds
  })
  expect(rounds).toEqual(Array(20).fill([0, expect.stringContaining('TransactionBusy')]))
})

test('two transactions of one function may overlap', async () => {
  await run(({ db, inc }) => Promise.all(['a', 'b'].map((id) => db.runTransaction((tx) => inc(tx, id)))))
  expect(await stock()).toEqual({ a: 1, b: 1 })
})

test('the 101st operation fails and undoes the rest', async () => {
  const increments = (count) =>
    run(`({ db, inc }) => db.runTransaction(async (tx) => { for (let i = 0; i < ${count}; i++) await inc(tx, 'a') })`)
  await increments(100)
  await expect(increments(101)).rejects.toThrow('at most 100 operations')
  expect(await stock()).toEqual({ a: 100, b: 0 })
})

test("a killed function's lock lasts 30 s", async () => {
  await orphanLock()
  now += 29_999
  await expect(run(increment)).rejects.toThrow('TransactionConflict')
  now += 1
  await run(increment)
  expect(await stock()).toEqual({ a: 1, b: 0 })
})

test.each([
  ['the clock moves on', () => (now += 30_000)],
  ['expireTransactions is called', () => cloud.expireTransactions()],
])('a plain write waits for a lock until %s', async (_, release) => {
  await orphanLock()
  const sent = cloud.requests.count
  const writing = run(({ db, inc }) => inc(db, 'a'))
  await until(() => cloud.requests.count > sent)
  expect(await run(({ db, get }) => get(db, 'a'))).toBe(0)
  await release()
  await writing
  expect(await stock()).toEqual({ a: 1, b: 0 })
})

test('a commit whose reply is dropped throws, although it has happened', async () => {
  await expect(run(increment, { fault: { dropReply: 3 } })).rejects.toThrow('socket hang up')
  expect(await stock()).toEqual({ a: 1, b: 0 })
})
