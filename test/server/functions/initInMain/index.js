const cloud = require('wx-server-sdk')
const { exactlyOnce } = require('wx-db-service/server')

exports.main = exactlyOnce(cloud, async ({ tag }) => {
  cloud.init({ env: 'shop-prod', traceUser: true })
  const db = cloud.database()
  await db.collection('orders').add({ data: { tag } })
  return db.cloud.config.traceUser
})
