const { isDeepStrictEqual } = require('node:util')
const { IdempotencyConfig, makeIdempotent } = require('@aws-lambda-powertools/idempotency')
const { purchaseVerdict, speakingWire } = require('../adapter')
const { CloudStore } = require('./store')

const config = new IdempotencyConfig({
  eventKeyJmesPath: '[userInfo.openId, __dbs.token]',
  expiresAfterSeconds: 7 * 24 * 3600,
})

const once = makeIdempotent(async (event) => ({ first: event, verdict: await purchaseVerdict(event) }), {
  persistenceStore: new CloudStore(),
  config,
})

exports.main = speakingWire(async (event, context) => {
  const { first, verdict } = await once(event, context)
  if (first === event) return verdict
  const sameData = isDeepStrictEqual({ ...first, __dbs: null }, { ...event, __dbs: null })
  return { ...verdict, replay: { call: first.__dbs.call, sameData } }
})
