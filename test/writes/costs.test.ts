import { reply } from '../client/scripted-server'
import { CACHE, CRASH, MINUTE, READ, TOKEN, always, checkIns, db, functions, pass, phone } from '../client/world'
import { relaunch, run, useWorld } from '../client/world'
import { DAY, PERMISSION, QUOTA, TEA, leaveUnknown, questions, statuses, watch } from './support'

useWorld()

async function enqueue(count, options?) {
  await Promise.all(Array.from({ length: count }, (_, n) => db.dbEnqueue('checkIn', { n }, options)))
}

/** Counts the uses of each storage function during `work`, and the characters that are written. */
async function storageUse(work) {
  const use = { characters: 0 }
  const originals = Object.entries(phone.wx).filter(([name]) => name.includes('Storage'))
  for (const [name, original] of originals)
    phone.wx[name] = (...args) => {
      use[name] = (use[name] ?? 0) + 1
      if (name.startsWith('set')) use.characters += JSON.stringify(args).length
      return (original as (...args: unknown[]) => unknown)(...args)
    }
  await work()
  await pass()
  Object.assign(phone.wx, Object.fromEntries(originals))
  return use
}

describe('with 1,000 queued writes, storage is used as with one', () => {
  afterEach(() => phone.relaunch())

  test.each([
    ['a read', () => run('other', {}, READ)],
    ['a cached read', () => run('other', {}, CACHE)],
    ['a plain write', () => run('save', TEA)],
    ['an order', () => run('order', TEA, TOKEN)],
    ['dbEnqueue', () => enqueue(1)],
  ])('by %s', async (_what, call) => {
    phone.faults = ({ name }) => (name === 'checkIn' ? 'lose-request' : 'ok')
    const costs = []
    for (const count of [1, 999]) {
      await enqueue(count)
      relaunch()
      await call()
      await pass(1000)
      costs.push(await storageUse(call))
    }
    const [few, many] = costs
    expect({ ...many, characters: 0 }).toEqual({ ...few, characters: 0 })
    // Ids and positions vary by a few characters.
    expect(many.characters).toBeLessThanOrEqual(few.characters * 1.05)
  })

  test('by each write as it drains', async () => {
    const costs = []
    for (const count of [1, 1000]) {
      phone.setOnline(false)
      await enqueue(count)
      await pass()
      const { setStorageSync, getStorageSync = 0 } = (await storageUse(() => phone.setOnline(true))) as never
      costs.push(Math.round((setStorageSync + getStorageSync) / count))
    }
    expect(checkIns).toHaveLength(1001)
    expect(costs[1]).toBeLessThanOrEqual(costs[0])
  })
})

describe('in a week with the app open, a phone that can never', () => {
  afterEach(() => phone.relaunch())

  const stuck = (answer) => () => (functions.order = functions.checkIn = () => reply(answer))
  const TROUBLES = {
    'an outage': () => always('unavailable'),
    'lost replies': () => always({ lose: 'request' }),
    throttling: () => always('throttled'),
    'a failing database': stuck({ status: 'unavailable', message: 'no database' }),
    'a run that never ends': stuck({ status: 'pending' }),
    crashes: () => always(CRASH),
    'a spent quota': () => always(QUOTA),
    'no permission': () => always(PERMISSION),
  }

  test.each([
    ['an outage', 5],
    ['lost replies', 5],
    ['throttling', 5],
    ['a failing database', 5],
    ['a run that never ends', 150],
    ['crashes', 1],
    ['a spent quota', 1],
    ['no permission', 1],
  ])('settle, through %s, asks at most %d times', async (trouble, limit) => {
    await leaveUnknown(CRASH)
    TROUBLES[trouble]()
    for (let pages = 0; pages < 7; pages++) {
      const { stop } = watch()
      await pass(DAY)
      stop()
    }
    expect(statuses()).toEqual(['unknown'])
    expect(questions().length).toBeLessThanOrEqual(limit)
  })

  test.each([
    ['an outage', 170],
    ['lost replies', 170],
    ['throttling', 170],
    ['a failing database', 170],
    ['a run that never ends', 350],
    ['a spent quota', 1],
    ['no permission', 1],
  ])('drain 100 writes, through %s, makes at most %d calls', async (trouble, limit) => {
    TROUBLES[trouble]()
    await enqueue(100)
    watch()
    await pass(7 * DAY)
    expect([statuses().includes('queued'), phone.timerCount()]).toEqual([false, 0])
    expect(phone.sends.length).toBeLessThanOrEqual(limit)
  })

  test('drain writes that crash makes three sends and a question for each', async () => {
    always(CRASH)
    await enqueue(100)
    await pass(7 * DAY)
    expect(phone.sends).toHaveLength(400)
  })

  test('drain writes that expire one after another adds at most three calls for each', async () => {
    always('unavailable')
    for (let n = 0; n < 100; n++) await enqueue(1).then(() => pass(5 * MINUTE))
    await pass(7 * DAY)
    expect(phone.sends.length).toBeLessThanOrEqual(170 + 300)
  })

  test('drain is not made to try again by each of the app’s other calls', async () => {
    phone.faults = ({ name }) => (name === 'checkIn' ? PERMISSION : 'ok')
    await enqueue(1)
    for (let reads = 0; reads < 100; reads++) await run('other', {}, READ).then(() => db.configure({ timeout: 9000 }))
    expect(phone.sends.filter(({ name }) => name === 'checkIn').length).toBeLessThanOrEqual(6)
  })
})
