const { sweepReceipts } = require('wx-db-service/server')
const { cloud } = require('../shop')

exports.main = (event, context) => sweepReceipts(cloud, context)
