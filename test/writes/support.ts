import { fillStorage as fill } from '../../tools/soak/storage'
import { deduped, isQuestion, refusal } from '../client/scripted-server'
import { TOKEN, db, ending, follow, functions, orders, phone, recorder, runUnder } from '../client/world'

export const DAY = 24 * 3600_000
export const TEA = { item: '茶' }
export const CAKE = { item: '蛋糕' }
export const LOCKED = { ...TOKEN, lock: 'checkout' }
export const SOLD_OUT = refusal('SOLD_OUT', '已售罄')
export const THREW = { status: 'failed', code: 'FUNCTION_ERROR', outcome: 'unknown', message: 'it threw' }
export const QUOTA = { error: -501003 }
export const PERMISSION = { error: -501023 }

export const statuses = (client = db) => client.pendingWrites().map(({ status }) => status)
export const questions = () => phone.sends.filter(({ data }) => isQuestion(data))
export const stored = () => [...phone.storage.values()].join()
export const settle = (id, client = db) => ending(follow(client.settleWrite(id)))

/** Makes an order whose caller never learns what came of it, and gives its id. */
export async function leaveUnknown(fault: unknown, data: object = TEA, options: object = TOKEN) {
  const error = await runUnder(fault, 'order', data, options)
  expect(error).toMatchObject({ outcome: 'unknown' })
  return db.pendingWrites().at(-1).id
}

/** Makes `order` give these verdicts first, and then take orders. */
export function decideFirst(...verdicts) {
  functions.order = deduped((data) => verdicts.shift() ?? { status: 'done', result: { order: orders.push(data) } })
}

/** Watches the list. `history` has the statuses of each list that it was given. */
export function watch(client = db) {
  const lists = recorder()
  const stop = client.watchWrites(lists)
  return { stop, lists: lists.seen, history: () => lists.seen.map((list) => list.map(({ status }) => status).join()) }
}

export const fillStorage = () => fill(phone.storage)
