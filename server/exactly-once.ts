/** Effects and receipt in one transaction, tried again while other transactions are in the way. */
import { setTimeout as sleep } from 'node:timers/promises'
import { failedWith } from './db-failure'
import { spareTime } from './invocation'
import { checkArguments, type OnceOptions } from './options'
import type { Receipt } from './receipt'
import { openDatabase, type Cloud } from './sdk'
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

/** Waiting in a function is billed and waiting on the phone is not, so a longer wait is handed back. */
const MAX_RETRY_TIME = 2000
/** Bounds on the range that a pause is drawn from. Wider pauses waste fewer tries and leave a lock idle for longer. */
const MIN_PAUSE_RANGE = 20
const MAX_PAUSE_RANGE = 1000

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

  async function run({ event, context, openid, token }: Call<E>, receipt?: Receipt): Promise<Answer> {
    const database = openDatabase(cloud)
    // Each run gets its own copy, since an earlier one may have edited its input.
    const work = (db: TransactionDb) => handler(snapshot(event), { db, openid, token, context })
    const giveUpAt = Date.now() + Math.min(spareTime(context), MAX_RETRY_TIME)

    for (let tries = 1, created = false; ; tries++) {
      const began = Date.now()
      try {
        return await transact(database, work, receipt)
      } catch (error) {
        if (receipt && !created && failedWith(error, 'no-collection')) {
          await receipt.createCollection()
          created = true
          continue
        }
        const conflict = failedWith(error, 'conflict')
        const pause = conflict ? pauseAfter(tries, Date.now() - began, giveUpAt - Date.now()) : undefined
        if (pause) await sleep(pause)
        // The failure may be a twin's doing, or a commit that landed and lost its reply.
        const stored = await receipt?.lookUp()
        if (stored) return stored
        if (!conflict) throw error
        if (pause === undefined) return { status: 'pending' }
      }
    }
  }

  return wrap(cloud, options, { run, runPlain: async (call) => plain(await run(call)) })
}

/**
 * A rival holds its lock for about as long as our try took, so the pause grows from that.
 * Returns nothing when another try may not fit: one that the platform kills keeps its locks for 30 s.
 */
function pauseAfter(tries: number, took: number, timeLeft: number): number | undefined {
  const range = Math.min(Math.max(took, MIN_PAUSE_RANGE) * 2 ** (tries - 1), MAX_PAUSE_RANGE)
  const pause = Math.random() * range
  return pause + took < timeLeft ? pause : undefined
}
