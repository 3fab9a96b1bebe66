const { exactlyOnce } = require('wx-db-service/server')
const { cloud, hurried, placeOrder } = require('../shop')

const main = exactlyOnce(cloud, (event, { db }) => placeOrder(db, event))

exports.main = (event, context) => main(event, hurried(context))
