const { cloud } = require('../sdk')

exports.main = ({ tag }) =>
  cloud
    .database()
    .collection('rows')
    .add({ data: { tag, byHelper: true } })
