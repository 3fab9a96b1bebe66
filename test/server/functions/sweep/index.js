const { sweepReceipts } = require('wx-db-service/server')
const { cloud } = require('../sdk')

exports.main = ({ timeLimit }, context) =>
  sweepReceipts(cloud, timeLimit === undefined ? context : { time_limit_in_ms: timeLimit })
