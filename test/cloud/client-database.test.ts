import { createClock } from '@sinonjs/fake-timers'
import { createPhone, inlineCloud } from 'wx-db-service/testing'
import { start, until, writeFolder } from './harness'

const NOW = Date.UTC(2026, 0, 1)
let clock, cloud, phone, db

function open(options = {}) {
  clock = createClock(NOW)
  cloud = inlineCloud({}, { clock: clock.Date, ...options })
  phone = createPhone(cloud, { clock, openid: 'ann' })
  db = phone.wx.cloud.database()
}
beforeEach(() => open())
afterEach(() => expect(clock.countTimers()).toBe(0))

const rowsOf = async (query) => (await query.get()).data
const numbered = (count) => Array.from({ length: count }, (_, n) => ({ _id: `g${n}`, n, odd: n % 2 }))

describe('wx.cloud.database()', () => {
  test('stamps, reads, changes and removes a document, in the mini-program’s shapes', async () => {
    const notes = db.collection('notes')
    const added = await notes.add({ data: { text: '茶', n: 1, at: db.serverDate(), place: db.Geo.Point(113, 23) } })
    expect(added).toEqual({ _id: expect.any(String), errMsg: 'collection.add:ok' })
    const note = notes.doc(added._id)
    expect(await note.update({ data: { n: db.command.inc(2) } })).toEqual({
      stats: { updated: 1 },
      errMsg: 'document.update:ok',
    })
    expect((await note.get()).data).toMatchObject({
      _openid: 'ann',
      text: '茶',
      n: 3,
      at: new Date(NOW),
      place: { longitude: 113 },
    })
    expect((await note.set({ data: { n: 0 } })).stats).toEqual({ updated: 1, created: 0 })
    expect((await notes.doc('new').set({ data: { by: '{openid}' } })).stats).toEqual({ updated: 0, created: 1 })
    expect(await cloud.read('notes')).toEqual([
      { _id: added._id, _openid: 'ann', n: 0 },
      { _id: 'new', _openid: 'ann', by: 'ann' },
    ])
    expect((await note.remove()).stats).toEqual({ removed: 1 })
    await expect(note.get()).rejects.toMatchObject({
      errCode: -1,
      errMsg: expect.stringMatching(/^document.get:fail cannot find document/),
    })
    expect(
      (await phone.wx.cloud.database({ throwOnNotFound: false }).collection('notes').doc('x').get()).data,
    ).toBeNull()
  })

  test('answers through callbacks instead, when it is given one', async () => {
    const heard = []
    const callbacks = { success: ({ total }) => heard.push(total), fail: ({ errCode }) => heard.push(errCode) }
    expect(db.collection('notes').count(callbacks)).toBeUndefined()
    await clock.tickAsync(0)
    db.collection('notes').add({ ...callbacks, data: { _openid: 'bo' } })
    await clock.tickAsync(0)
    expect(heard).toEqual([0, -501007])
  })

  test('queries with commands, and gives at most 20 rows', async () => {
    await cloud.insert('goods', numbered(50))
    const [goods, _] = [db.collection('goods'), db.command]
    expect(
      [await rowsOf(goods), await rowsOf(goods.limit(100)), await rowsOf(goods.where({ n: undefined }))].map(
        ({ length }) => length,
      ),
    ).toEqual([20, 20, 20])
    const query = goods.where(_.or({ n: _.gt(46) }, { _id: db.RegExp({ regexp: '^G1$', options: 'i' }) }))
    expect(await rowsOf(query.orderBy('n', 'desc').skip(2).field({ n: true, _id: false }))).toEqual([
      { n: 47 },
      { n: 1 },
    ])
    expect((await goods.count()).total).toBe(50)
  })

  test('sorts by a Chinese field, and takes an empty pattern', async () => {
    await cloud.insert('goods', [
      { name: 'a', 价格: 1 },
      { name: 'b', 价格: 2 },
    ])
    const found = db.collection('goods').where({ name: new db.RegExp({ regexp: '' }) })
    expect(await rowsOf(found.orderBy('价格', 'DESC'))).toMatchObject([{ name: 'b' }, { name: 'a' }])
    expect(() => found.orderBy('价格')).toThrow('order must be "asc" or "desc", not undefined')
  })

  test('aggregates, with 20 rows unless it has a limit, and no lookup', async () => {
    await cloud.insert('goods', numbered(50))
    const listOf = async (build) => (await build(db.collection('goods').aggregate()).end()).list
    const total = db.command.aggregate.sum('$n')
    expect(await listOf((all) => all.match({ odd: 1 }).group({ _id: null, total }))).toEqual([
      { _id: null, total: 625 },
    ])
    expect([(await listOf((all) => all)).length, (await listOf((all) => all.limit(30))).length]).toEqual([20, 30])
    await expect(listOf((all) => all.lookup({ from: 'notes', pipeline: [], as: 'x' }))).rejects.toMatchObject({
      errCode: -502003,
    })
  })

  test('finds only the listed collections, once a test lists any', async () => {
    open({ collections: {} })
    await expect(db.collection('notes').get()).rejects.toMatchObject({ errCode: -502005 })
  })

  test('needs wx.cloud.init first', () => {
    expect(() => createPhone(cloud, { init: false }).wx.cloud.database()).toThrow('call wx.cloud.init first')
  })
})

describe('permissions', () => {
  const DENIED = -502003
  const notes = [
    { _id: 'a', _openid: 'ann' },
    { _id: 'b', _openid: 'bo' },
  ]
  const attempt = (promise, pick) => promise.then(pick, ({ errCode }) => errCode)

  test.each([
    ['READONLY', 2, 1],
    ['PRIVATE', 1, 1],
    [undefined, 1, 1],
    ['ADMINWRITE', 2, DENIED],
    ['ADMINONLY', DENIED, DENIED],
  ])('%s lets a user read %j and write %j of two documents', async (rule, read, written) => {
    open({ collections: { notes }, permissions: rule && { notes: rule } })
    const all = db.collection('notes').where(db.command.or({ _id: 'a' }, { _openid: 'bo' }))
    expect([
      await attempt(all.get(), ({ data }) => data.length),
      await attempt(all.count(), ({ total }) => total),
      await attempt(db.collection('notes').aggregate().end(), ({ list }) => list.length),
      await attempt(all.update({ data: { n: 1 } }), ({ stats }) => stats.updated),
      await attempt(all.remove(), ({ stats }) => stats.removed),
      await attempt(db.collection('notes').add({ data: {} }), () => 1),
    ]).toEqual([read, read, read, written, written, written])
    expect(await cloud.read('notes')).toContainEqual(notes[1])
  })

  test('another’s document cannot be set, updated, removed or given away by its id', async () => {
    open({ collections: { notes }, permissions: { notes: 'READONLY' } })
    const theirs = db.collection('notes').doc('b')
    await expect(theirs.set({ data: { n: 1 } })).rejects.toThrow('duplicate key')
    expect((await theirs.update({ data: { n: 1 } })).stats.updated).toBe(0)
    await expect(theirs.remove()).rejects.toThrow('cannot remove document')
    await expect(
      db
        .collection('notes')
        .doc('a')
        .update({ data: { _openid: 'bo' } }),
    ).rejects.toThrow('Invalid Key Name: _openid')
    expect(await cloud.read('notes')).toEqual(notes)
  })

  test('keep the receipts of exactlyOnce from every phone, their own user’s included', async () => {
    const functionsRoot = writeFolder({
      'order/index.js': `const cloud = require('wx-server-sdk'); cloud.init()
        exports.main = require('wx-db-service/server').exactlyOnce(cloud, async () => '南京路', { key: () => 'k' })`,
    })
    const local = await start({ functionsRoot })
    await local.callFunction({ name: 'order' }, { openid: 'ann' })
    const stored = await local.read('db_service_receipts')
    expect(JSON.stringify(stored)).toContain('南京路')
    for (const openid of ['ann', 'bo']) {
      const receipts = createPhone(local, { openid }).wx.cloud.database().collection('db_service_receipts')
      expect([await rowsOf(receipts), (await receipts.aggregate().end()).list]).toEqual([[], []])
      await expect(receipts.doc(stored[0]._id).get()).rejects.toThrow('cannot find document')
      await expect(receipts.doc(stored[0]._id).set({ data: {} })).rejects.toThrow('duplicate key')
      await expect(receipts.doc(stored[0]._id).remove()).rejects.toThrow('cannot remove document')
    }
    expect(await local.read('db_service_receipts')).toEqual(stored)
  })
})

describe('the network', () => {
  test.each([
    ['lose-request', 'collection.add:fail Error: timeout', 0],
    ['lose-reply', 'collection.add:fail Error: timeout', 1],
    ['duplicate', 'collection.add:ok', 2],
    ['throttled', 'collection.add:fail -501004 exceed concurrent request limit. simulated fault', 0],
    [{ disconnect: true, ran: true }, 'collection.add:fail Error: Failed to fetch', 1],
  ])('%j ends a write with "%s" and %j documents', async (fault, errMsg, count) => {
    const complete = jest.fn()
    phone.script(fault)
    db.collection('notes').add({ data: {}, complete })
    await clock.tickAsync(15_000)
    expect([complete.mock.calls[0][0].errMsg, (await cloud.read('notes')).length]).toEqual([errMsg, count])
    expect(phone.sends).toMatchObject([{ api: 'collection.add', data: { collectionName: 'notes' } }])
  })

  test('fails a read while the phone is offline', async () => {
    phone.setOnline(false)
    await expect(db.collection('notes').get()).rejects.toThrow('collection.get:fail Error: Failed to fetch')
  })
})

describe('watch', () => {
  let heard
  const watch = (target) => {
    heard = []
    const onChange = ({ docs, docChanges }) => heard.push([docs.length, ...docChanges.map(({ dataType }) => dataType)])
    return target.watch({ onChange, onError: ({ errCode }) => heard.push(errCode) })
  }

  test('hears each change that the user may see, until it is closed', async () => {
    const notes = db.collection('notes')
    const watcher = watch(notes)
    for (const step of [
      () => notes.add({ data: { _id: 'a' } }),
      () => cloud.insert('notes', [{ _openid: 'bo' }]),
      () => notes.doc('a').update({ data: { n: 1 } }),
      () => notes.doc('a').remove(),
      () => watcher.close(),
      () => notes.add({ data: {} }),
    ]) {
      await clock.tickAsync(0)
      await step()
    }
    await clock.tickAsync(0)
    expect(heard).toEqual([[0], [1, 'add'], [1, 'update'], [0, 'remove']])
  })

  test('catches up on coming back online, and ends with the app', async () => {
    await cloud.insert('goods', numbered(21))
    watch(db.collection('goods'))
    for (const [step, snapshots] of [
      [() => phone.setOnline(false), 1],
      [() => phone.setOnline(true), 3],
      [() => phone.relaunch(), 3],
    ]) {
      await clock.tickAsync(0)
      step()
      await clock.tickAsync(0)
      await cloud.insert('goods', [{}])
      await clock.tickAsync(0)
      expect(heard).toHaveLength(snapshots)
    }
    expect(heard.map(([count]) => count)).toEqual([21, 22, 23])
  })

  test('reports a refusal', async () => {
    open({ permissions: { notes: 'ADMINONLY' } })
    watch(db.collection('notes').doc('a'))
    await clock.tickAsync(0)
    expect(heard).toEqual([-502003])
  })

  test('hears a function’s transaction when it commits', async () => {
    const local = await start({ collections: { goods: numbered(1) } })
    const watcher = watch(createPhone(local).wx.cloud.database().collection('goods').doc('g0'))
    await until(() => heard.length)
    await local.run(({ db }) =>
      db.runTransaction((tx) =>
        tx
          .collection('goods')
          .doc('g0')
          .update({ data: { n: 5 } }),
      ),
    )
    await until(() => heard.length > 1)
    await watcher.close()
    expect(heard).toEqual([
      [1, 'init'],
      [1, 'update'],
    ])
  })
})
