const cloud = require('wx-server-sdk')
const { exactlyOnce } = require('wx-db-service/server')

cloud.init({ env: cloud.DYNAMIC_CURRENT_ENV })

exports.main = exactlyOnce(cloud, ({ item }, { db, openid }) => db.collection('orders').add({ data: { item, openid } }))
