/** The one purchase that every contender makes. */
const cloud = require('wx-server-sdk')
const { BusinessError } = require('wx-db-service/server')

cloud.init({ env: cloud.DYNAMIC_CURRENT_ENV })
const database = cloud.database()

async function addOrder(db, { ref, item, quantity }) {
  const order = { ref, item, quantity, openid: cloud.getWXContext().OPENID }
  return { ...order, ...(await db.collection('orders').add({ data: order })) }
}

async function placeOrder(db, event) {
  const goods = db.collection('goods').doc(event.item)
  if ((await goods.get()).data.stock < event.quantity) throw new BusinessError('SOLD_OUT', '已售罄')
  await goods.update({ data: { stock: database.command.inc(-event.quantity) } })
  return addOrder(db, event)
}

/** Check, then insert. `item` is a slot, which takes one booking. */
async function book(event) {
  const { total } = await database.collection('orders').where({ item: event.item }).count()
  if (total) throw new BusinessError('SOLD_OUT', '该时段已被预约')
  return addOrder(database, event)
}

/** As an app writes it with no library: stock and order change together, and nothing dedupes. */
const purchase = (event) => database.runTransaction((transaction) => placeOrder(transaction, event))

/** Pauses in a function are real, so under a fast clock they get a matching share of the time limit. */
const hurried = (context) => ({
  ...context,
  getRemainingTimeInMillis: () => context.getRemainingTimeInMillis() / (Number(process.env.CLOCK_SPEED) || 1),
})

module.exports = { addOrder, book, cloud, database, hurried, placeOrder, purchase }
