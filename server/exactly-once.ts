/** Effects and receipt in one transaction, tried again while other transactions are in the way. */
import { contend } from './contend'
import { checkArguments, type OnceOptions } from './options'
import type { Receipt } from './receipts/receipt'
import { openDatabase, type Cloud, type Database } from './sdk'
import { transact } from './transact'
import type { TransactionDb, Untyped } from './transaction-db'
import { snapshot } from './values'
import type { Answer } from './verdict'
import { plain, wrap, type Call, type Main } from './wrap'

export interface Tools {
  /** The only effects that are protected are those made through this. */
  db: TransactionDb
  /** The calling user. Absent unless the call came straight from a mini-program. */
  openid?: string
  /** The call's token or key, the same in every run: pass it to a service that dedupes. Absent if it has none. */
  token?: string
  /** The platform's second argument to `main`. */
  context: unknown
}

/**
 * Commits a handler's writes once for each token, and gives every duplicate the first answer.
 * The handler may run several times, so it must have no effect except through `db`.
 */
export function exactlyOnce<E = Untyped, R = unknown>(
  cloud: Cloud,
  handler: (event: E, tools: Tools) => R | Promise<R>,
  options: OnceOptions<E> = {},
): Main<E, R> {
  checkArguments(cloud, handler, options)

  function run({ event, context, openid, token }: Call<E>, database: Database, receipt?: Receipt): Promise<Answer> {
    // Each run gets its own copy, since an earlier one may have edited its input.
    const work = (db: TransactionDb) => handler(snapshot(event), { db, openid, token, context })
    return contend({ database, context, receipt }, () => transact(database, work, receipt))
  }

  return wrap(cloud, options, { handler, run, runPlain: async (call) => plain(await run(call, openDatabase(cloud))) })
}
