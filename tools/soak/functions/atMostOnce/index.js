const { atMostOnce } = require('wx-db-service/server')
const { cloud, purchase } = require('../shop')

exports.main = atMostOnce(cloud, purchase)
