/** Lets a peer speak the wire format, so that every contender meets the same client, tokens and retries. */
const { purchase } = require('./shop')

/** A refusal is returned and not thrown, so that a peer can store it. */
const verdictOf = (handler) => async (event) => {
  try {
    return { status: 'done', result: await handler(event) }
  } catch ({ name, message, code }) {
    if (name !== 'BusinessError') throw new Error(message)
    return { status: 'failed', code: 'BUSINESS', outcome: 'not-applied', message, businessCode: code }
  }
}

const speakingWire = (answer) => async (event, context) => {
  // As the server half of 0.1.0 does, since a peer would take a question for an order.
  if (event.__dbs.calls) throw new Error('This function cannot be asked about a write.')
  try {
    return { __dbs: 1, ...(await answer(event, context)) }
  } catch ({ name, message }) {
    const inTheWay = name === 'IdempotencyAlreadyInProgressError' || message.includes('TransactionConflict')
    return { __dbs: 1, status: inTheWay ? 'pending' : 'unavailable', message }
  }
}

module.exports = { purchaseVerdict: verdictOf(purchase), speakingWire, verdictOf }
