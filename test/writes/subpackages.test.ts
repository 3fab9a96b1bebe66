import { createRealm } from 'wx-db-service/testing'
import { CRASH, checkIns, db, ending, follow, orders, pass, phone, run, useWorld } from '../client/world'
import { CAKE, LOCKED, TEA, leaveUnknown, statuses } from './support'

useWorld()

/** An independent subpackage's own copy of the library, beside the main package's `db`. */
let copy
const order = (data) => ending(follow(copy.dbRequest('order', data, LOCKED)))

beforeEach(async () => {
  copy = createRealm(phone, { seed: 7 }).load(require.resolve('wx-db-service'))
  expect([statuses(), statuses(copy)]).toEqual([[], []])
})

test('an order that one copy left unconfirmed is not doubled by the other, in either direction', async () => {
  await leaveUnknown({ ...CRASH, ran: true }, TEA, LOCKED)
  expect(await order(TEA)).toMatchObject({ duplicate: true })

  phone.script({ ...CRASH, ran: true })
  expect(await order(CAKE)).toMatchObject({ outcome: 'unknown' })
  expect(await run('order', CAKE, LOCKED)).toMatchObject({ duplicate: true })
  expect(orders).toEqual([TEA, CAKE])
})

test('each copy lists what the other has added since it first looked', async () => {
  const id = await leaveUnknown({ ...CRASH, ran: true })
  expect(await ending(follow(copy.settleWrite(id)))).toMatchObject({ status: 'applied' })
})

test('writes that both copies queue go once each, in order', async () => {
  phone.setOnline(false)
  for (const [n, client] of [db, copy, db, copy].entries()) await client.dbEnqueue('checkIn', { n })
  phone.setOnline(true)
  await pass(60_000)
  expect(checkIns).toEqual([0, 1, 2, 3].map((n) => ({ n })))
  expect([statuses(), statuses(copy)]).toEqual([[], []])
})
