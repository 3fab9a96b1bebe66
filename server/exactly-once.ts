/** Effects and receipt in one transaction, tried again while other transactions are in the way. */
import { contend } from './contend'
import { DbFailure } from './db-failure'
import { installHooks } from './hooks'
import { supervisor } from './hooks/supervisor'
import { invoke, type Handler } from './invocation'
import { misuse } from './misuse'
import { checkArguments, type OnceOptions } from './options'
import type { Receipt } from './receipts/receipt'
import { Run, type Memory } from './run/run'
import { toolsFor, type Tools } from './run/tools'
import { transact } from './run/transact'
import { openDatabase, type Cloud, type Database } from './sdk'
import type { Untyped } from './transaction-db'
import { Session } from './transaction/session'
import { snapshot } from './values'
import type { Answer } from './verdict'
import { callOf, plain, wrap, type Call, type Main } from './wrap'

/**
 * Commits a handler's database writes once for each token, and gives every duplicate the first answer.
 * The handler may run several times. Its messages wait for the commit, and its other outside effects are refused.
 */
export function exactlyOnce<E = Untyped, R = unknown, C = unknown>(
  cloud: Cloud,
  handler: Handler<E, R, Tools & C>,
  options: OnceOptions<E> = {},
): Main<E, R> {
  checkArguments(cloud, handler, options)
  installHooks(cloud)

  // Each run gets its own copy of the event, since an earlier one may have edited it.
  const work = (run: Run, database: Database, { event, context, openid, token }: Call<E>) =>
    invoke(handler, snapshot(event), toolsFor(run, database, { context, openid, token }) as Tools & C)

  async function serve(call: Call<E>, database: Database, receipt?: Receipt): Promise<Answer> {
    const { time } = call
    const memory: Memory = { startsBare: !receipt, replies: new Map() }
    let last: Run | undefined
    try {
      const answer: Answer = await contend({ database, time, receipt }, () => {
        if (last?.unrepeatable)
          throw new DbFailure(
            'run the handler again',
            `${last.unrepeatable} has already gone out. Put it in afterCommit().`,
          )
        last?.end(false)
        const run = (last = new Run(new Session(database, { reserved: receipt?.operations ?? 0, time }), memory))
        memory.startsBare = false
        return transact({ run, work: () => work(run, database, call), receipt, time })
      })
      if (last && answer.status === 'done' && !answer.replay) await finish(last)
      return answer
    } finally {
      last?.end(false)
    }
  }

  /** A wrapped route of a wrapped router is part of the router's transaction. */
  async function join(run: Run, event: E, context: unknown): Promise<R> {
    try {
      if (options.key) throw misuse('options.key has no effect inside another wrapped handler. Wrap only the route.')
      return await work(run, openDatabase(cloud), callOf(cloud, event, context, (context as Partial<Tools>)?.token))
    } catch (error) {
      run.fail(error as Error)
      throw error
    }
  }

  const runPlain = async (call: Call<E>) => plain(await serve(call, openDatabase(cloud)))
  const main = wrap<E, R>(cloud, options, { handler, run: serve, runPlain })
  return (event, context) => {
    const outer = supervisor()
    return outer instanceof Run && outer.live ? join(outer, event, context) : main(event, context)
  }
}

/** Performs the effects that were held for the commit. The reply waits, since the platform may freeze an instance that has replied. */
async function finish(run: Run): Promise<void> {
  run.end(true)
  for (const { name, perform } of run.afterCommit)
    await perform().catch((error: unknown) => console.error(`wx-db-service: ${name} failed after the commit.`, error))
}
