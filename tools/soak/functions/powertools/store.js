/** Powertools' four store operations on the cloud database, with the conditions of its DynamoDB layer. */
const {
  IdempotencyItemAlreadyExistsError,
  IdempotencyItemNotFoundError,
} = require('@aws-lambda-powertools/idempotency')
const { BasePersistenceLayer, IdempotencyRecord } = require('@aws-lambda-powertools/idempotency/persistence')
const { database } = require('../shop')

const records = database.collection('idempotency')

class CloudStore extends BasePersistenceLayer {
  async _getRecord(_id) {
    const [stored] = (await records.where({ _id }).get()).data
    if (!stored) throw new IdempotencyItemNotFoundError()
    return new IdempotencyRecord({ ...stored, idempotencyKey: _id, responseData: JSON.parse(stored.response) })
  }

  async _putRecord({ idempotencyKey: _id, status, expiryTimestamp, inProgressExpiryTimestamp }) {
    const data = { status, expiryTimestamp, inProgressExpiryTimestamp, response: 'null' }
    try {
      await records.add({ data: { _id, ...data } })
    } catch (error) {
      if (!error.message.includes('duplicate key')) throw error
      const lapsed = { _id, status: 'INPROGRESS', inProgressExpiryTimestamp: database.command.lt(Date.now()) }
      const { stats } = await records.where(lapsed).update({ data })
      if (!stats.updated) throw new IdempotencyItemAlreadyExistsError(`${_id} exists`)
    }
  }

  async _updateRecord({ idempotencyKey, status, expiryTimestamp, responseData }) {
    await records.doc(idempotencyKey).set({ data: { status, expiryTimestamp, response: JSON.stringify(responseData) } })
  }

  async _deleteRecord({ idempotencyKey }) {
    await records.doc(idempotencyKey).remove()
  }
}

module.exports = { CloudStore }
