/** The sample's checkPlatform, on a platform that differs as `event.tamper` says. */
const cloud = require('wx-server-sdk')
const { main } = require('../../../../cloudfunctions/checkPlatform')

const requester = cloud.database()._db.constructor.reqClass.prototype
const { send } = requester
const refusal = { code: 'SYS_ERR', message: 'refused' }
let operations = 0

const TAMPERS = {
  commit: (action, params, next) => next(action.replace('commit', 'abort'), params),
  async missing(action, params, next) {
    const reply = await next(action, params).catch((error) => error)
    return reply.code === 'DATABASE_COLLECTION_NOT_EXIST' ? refusal : reply
  },
  'document-size': (action, params, next) =>
    JSON.stringify(params || '').length > 512_000 ? refusal : next(action, params),
  operations(action, params, next) {
    operations = params && params.transactionId ? operations + 1 : 0
    return operations > 50 && params.collectionName ? refusal : next(action, params)
  },
}

exports.main = ({ tamper }, context) => {
  requester.send = async function (action, params) {
    const next = send.bind(this)
    return TAMPERS[tamper] ? TAMPERS[tamper](action, params, next) : next(action, params)
  }
  return main({}, tamper === 'call-facts' ? { environment: context.environment } : context)
}
