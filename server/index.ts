/**
 * The server half. A call flows one way:
 * wrap (caller, token, fingerprint) → exactly-once or at-most-once → receipts → the database.
 */
export { atMostOnce } from './at-most-once'
export { BusinessError } from './business-error'
export { exactlyOnce, type Tools } from './exactly-once'
export type { OnceOptions } from './options'
export type { Cloud } from './sdk'
export { sweepReceipts, type SweepResult } from './receipts/sweep'
export type { TransactionCollection, TransactionDb, TransactionDocument } from './transaction-db'
