const { exactlyOnce } = require('wx-db-service/server')
const { cloud, placeOrder } = require('../shop')

/** Pauses in a function are real, so under a fast clock they get a matching share of the time limit. */
const speed = Number(process.env.CLOCK_SPEED) || 1

let runs

const main = exactlyOnce(cloud, (event, { db }) => {
  runs++
  return placeOrder(db, event)
})

exports.main = async (event, context) => {
  runs = 0
  const reply = await main(event, {
    ...context,
    getRemainingTimeInMillis: () => context.getRemainingTimeInMillis() / speed,
  })
  return { ...reply, runs }
}
