const { atMostOnce, BusinessError, exactlyOnce } = require('wx-db-service/server')
const { cloud, routed } = require('../sdk')

async function buy(db, { item }, openid) {
  const goods = db.collection('goods').doc(item)
  if ((await goods.get()).data.stock < 1) throw new BusinessError('SOLD_OUT', '已售罄')
  await goods.update({ data: { stock: db.command.inc(-1) } })
  const { _id } = await db.collection('orders').add({ data: { item, openid } })
  return { orderId: _id }
}

exports.main = routed({
  exactlyOnce: exactlyOnce(cloud, (event, { db, openid }) => buy(db, event, openid)),
  atMostOnce: atMostOnce(cloud, (event) => buy(cloud.database(), event, cloud.getWXContext().OPENID)),
  bare: (event) => buy(cloud.database(), event, cloud.getWXContext().OPENID),
})
