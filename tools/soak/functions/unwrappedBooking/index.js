const { speakingWire, verdictOf } = require('../adapter')
const { book } = require('../shop')

exports.main = speakingWire(verdictOf(book))
