/** Carries out a list of database calls on one collection, wrapped or not, and returns what each gave. */
const { exactlyOnce } = require('wx-db-service/server')
const { cloud, routed } = require('../sdk')

const db = cloud.database()
const _ = db.command

/** `{ $: ['gt', 1] }` stands for `_.gt(1)`, and `$: ['date', n]` and `$: ['like', text]` for a date and a pattern. */
function revive(value) {
  if (Array.isArray(value)) return value.map(revive)
  if (!value || typeof value !== 'object') return value
  if (!value.$) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, revive(item)]))
  const [name, ...operands] = revive(value.$)
  if (name === 'date') return new Date(operands[0])
  return name === 'like' ? db.RegExp({ regexp: operands[0], options: 'i' }) : _[name](...operands)
}

async function perform(source, collection, step) {
  if (step.transaction) {
    const transaction = await db.startTransaction()
    const results = await performAll(transaction, collection, step.transaction)
    await (step.commit && !results.includes('failed') ? transaction.commit() : transaction.rollback().catch(() => {}))
    return results
  }
  let target = source.collection(collection)
  for (const [method, ...args] of step) target = target[method](...revive(args))
  const { data, total, stats, _id, list } = await target
  return { data, total, stats, _id, list }
}

async function performAll(source, collection, steps) {
  const results = []
  for (const step of steps) results.push(await perform(source, collection, step).catch(() => 'failed'))
  return results
}

const main = ({ collection, steps }) => performAll(db, collection, steps)

exports.main = routed({ bare: main, wrapped: exactlyOnce(cloud, main) })
