/** The one purchase that every contender makes. */
const cloud = require('wx-server-sdk')
const { BusinessError } = require('wx-db-service/server')

cloud.init({ env: cloud.DYNAMIC_CURRENT_ENV })
const database = cloud.database()

async function placeOrder(transaction, { ref, item, quantity }) {
  const goods = transaction.collection('goods').doc(item)
  if ((await goods.get()).data.stock < quantity) throw new BusinessError('SOLD_OUT', '已售罄')
  await goods.update({ data: { stock: database.command.inc(-quantity) } })
  const order = { ref, item, quantity, openid: cloud.getWXContext().OPENID }
  return { ...order, ...(await transaction.collection('orders').add({ data: order })) }
}

/** As an app writes it with no library: stock and order change together, and nothing dedupes. */
const purchase = (event) => database.runTransaction((transaction) => placeOrder(transaction, event))

module.exports = { cloud, database, placeOrder, purchase }
