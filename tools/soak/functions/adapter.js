/** Lets a peer speak the wire format, so that every contender meets the same client, tokens and retries. */
const { purchase } = require('./shop')

/** A refusal is returned and not thrown, so that a peer can store it. */
async function purchaseVerdict(event) {
  try {
    return { status: 'done', result: await purchase(event) }
  } catch ({ name, message, code }) {
    if (name !== 'BusinessError') throw new Error(message)
    return { status: 'failed', code: 'BUSINESS', outcome: 'not-applied', message, businessCode: code }
  }
}

const speakingWire = (answer) => async (event, context) => {
  try {
    return { __dbs: 1, ...(await answer(event, context)) }
  } catch ({ name, message }) {
    const inTheWay = name === 'IdempotencyAlreadyInProgressError' || message.includes('TransactionConflict')
    return { __dbs: 1, status: inTheWay ? 'pending' : 'unavailable', message }
  }
}

module.exports = { purchaseVerdict, speakingWire }
