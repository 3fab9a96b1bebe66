const cloud = require('wx-server-sdk')
const { atMostOnce, BusinessError, exactlyOnce } = require('wx-db-service/server')

cloud.init({ env: cloud.DYNAMIC_CURRENT_ENV })

function sell({ item }) {
  if (item === 'gone') throw new BusinessError('SOLD_OUT', '已售罄')
  if (item === 'crash') throw new Error('it broke')
  return item === 'closed' ? { success: false } : { item }
}

const routes = { exactlyOnce: exactlyOnce(cloud, sell), atMostOnce: atMostOnce(cloud, sell) }

exports.main = (event, context) => routes[event.action](event, context)
