const { purchaseVerdict, speakingWire } = require('../adapter')

exports.main = speakingWire(purchaseVerdict)
