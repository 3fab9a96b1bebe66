/** The database's refusals. The codes are the SDK's; the texts follow public reports of the platform's. */
import { WireError } from '../wire-error'

const transactionFailed = (message: string) => new WireError('DATABASE_TRANSACTION_FAIL', message)

export const conflict = () =>
  new WireError(
    'DATABASE_TRANSACTION_CONFLICT',
    '[ResourceUnavailable.TransactionConflict] Transaction is conflict, maybe resource operated by others.',
  )

export const noTransaction = () =>
  transactionFailed(
    '[ResourceUnavailable.TransactionNotExist] Transaction does not exist on the server, transaction must be commit or abort in 30 seconds.',
  )

export const busy = () => transactionFailed('[ResourceUnavailable.TransactionBusy] Transaction is busy.')

export const tooManyOperations = (limit: number) =>
  transactionFailed(`[LimitExceeded] A transaction holds at most ${limit} operations.`)

export const duplicate = (collection: string, id: unknown) =>
  new WireError(
    'DATABASE_REQUEST_FAILED',
    `[FailedOperation.DuplicateWrite] E11000 duplicate key error collection: ${collection} index: _id_ dup key: { _id: ${JSON.stringify(id)} }`,
  )

export const noCollection = (name: string) =>
  new WireError('DATABASE_COLLECTION_NOT_EXIST', `[ResourceNotFound] Db or Table not exist: ${name}.`)

export const collectionExists = (name: string) =>
  new WireError('DATABASE_COLLECTION_ALREADY_EXIST', `[ResourceUnavailable.ResourceExist] Table exist: ${name}.`)

export const invalid = (message: string) => new WireError('INVALID_PARAM', `[InvalidParameter] ${message}`)
