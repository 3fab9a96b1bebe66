/** The part of `wx-server-sdk` that is used here. Its own typings leave transactions as `any`. */
import type { Params, Send, WireReply } from './transaction/requests'
import type { TransactionCollection, TransactionDb } from './transaction-db'

/** `wx-server-sdk` 2.6.3 or later. */
export interface Cloud {
  database(): object
  getWXContext(): object
}

export interface SdkTransaction {
  _transaction: { _id: string }
  collection(name: string): Pick<TransactionCollection, 'doc' | 'add'>
  commit(): Promise<unknown>
  rollback(): Promise<unknown>
}

export interface Requester {
  config: { envName?: unknown }
  send(action: string, params: Params, options?: object): Promise<WireReply>
}

export interface SdkInternals {
  provider: { api: object }
  instance: object
}

export interface Database extends Omit<TransactionDb, 'startTransaction'> {
  startTransaction(): Promise<SdkTransaction>
  cloud: SdkInternals
  _db: { config: object; constructor: { reqClass: { new (config: object): Requester; prototype: Requester } } }
}

interface FullCloud extends Cloud {
  DYNAMIC_CURRENT_ENV: unknown
  createNewInstance?(config: object): Cloud
}

/** The SDK gives no database before `init()`, and a second `init()` is ignored, so ours must not be the first. */
function initialised(cloud: Cloud): Cloud {
  try {
    cloud.database()
    return cloud
  } catch (error) {
    const full = cloud as FullCloud
    if (!full.createNewInstance) throw error
    return full.createNewInstance({ env: full.DYNAMIC_CURRENT_ENV })
  }
}

/** Any database of this SDK, to reach its classes through. */
export const probeDatabase = (cloud: Cloud): Database | undefined => initialised(cloud).database() as Database

const homes = new WeakMap<Cloud, Cloud>()

/**
 * The database that holds the receipts. If `main` is what calls `init()`, it is the function's own environment's, and
 * stays so, or a cold instance and a warm one could look in different places.
 */
export function openDatabase(cloud: Cloud): Database {
  if (!homes.has(cloud)) homes.set(cloud, initialised(cloud))
  return homes.get(cloud)!.database() as Database
}

/** `DYNAMIC_CURRENT_ENV` is a symbol, and stands for the function's own environment as no name at all does. */
export function environmentOf({ config: { envName } }: Requester): string {
  return typeof envName === 'string' && envName ? envName : (process.env.TCB_ENV ?? process.env.SCF_NAMESPACE ?? '')
}

export function senderOf({ _db }: Database): Send {
  const requester = new _db.constructor.reqClass(_db.config)
  return Object.assign(requester.send.bind(requester), { environment: environmentOf(requester) })
}
