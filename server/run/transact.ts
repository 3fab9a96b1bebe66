/** One try at committing a handler's effects together with its receipt. */
import type { Verdict } from '../../miniprogram/db-service/protocol/wire'
import { isBusinessError } from '../business-error'
import { DbFailure, failedWith, isSdkOutage, ownStep } from '../db-failure'
import { supervision } from '../hooks/supervisor'
import { enter, leave } from '../hooks/strays'
import type { TimeLimit } from '../invocation'
import { Unprotectable } from '../misuse'
import type { Receipt } from '../receipts/receipt'
import { LAST_MOMENT, outOfTime, tooManyOperations } from '../transaction/transaction'
import { atMost } from '../waiting'
import { errorVerdict, resultVerdict } from '../verdict'
import type { Run } from './run'

/** How long the commit waits for timers that the handler left running. Its locks are held meanwhile. */
const TIMER_WAIT = 1000
/** How long a handler whose run has failed gets to reach its end, before the next run starts beside it. */
const WIND_DOWN_TIME = 500

export interface Attempt {
  run: Run
  work: () => Promise<unknown>
  receipt?: Receipt
  time: TimeLimit
}

/** Returns a committed verdict. Throws a `DbFailure`, or the handler's own exception. */
export async function transact(attempt: Attempt): Promise<Verdict> {
  const { run, receipt } = attempt
  try {
    const verdict = judge(run, await execute(attempt), receipt !== undefined)
    return await commit(attempt, verdict).catch((error: unknown) => {
      const lasting = failedWith(error, 'limit') ? tooManyOperations() : error
      if (!(lasting instanceof Unprotectable)) throw error
      return commit(attempt, lastingFailure(lasting))
    })
  } catch (error) {
    await run.session.abandon()
    throw error
  }
}

async function commit({ run, receipt }: Attempt, verdict: Verdict): Promise<Verdict> {
  const { session } = run
  const succeeded = verdict.status === 'done'
  if (!receipt && !(succeeded && session.wrote)) return session.abandon().then(() => verdict)
  const transaction = await session.withCollection(async () => {
    const { sdk } = await (succeeded ? session.seal() : session.emptied())
    await receipt?.addTo(sdk, verdict, run.hasEffect)
    return sdk
  })
  await ownStep('confirm the commit', transaction.commit())
  return verdict
}

type Ending = PromiseSettledResult<unknown> | undefined

/** Runs the handler, and waits for what it has set going. There is no ending if it failed and then hung. */
async function execute({ run, work, time }: Attempt): Promise<Ending> {
  const watchdog = watchTimeLimit(run, time)
  let ending: Ending
  enter(run)
  const ended = Promise.allSettled([supervision.run(run, work)]).then(([settled]) => (ending = settled))
  await Promise.race([ended, run.failed.promise.then(() => (ending ? undefined : atMost(WIND_DOWN_TIME, ended)))])
  leave(run)
  if (ending?.status === 'fulfilled') {
    const now = Date.now()
    const timers = run.bare ? 0 : now + Math.min(TIMER_WAIT, time.spare)
    const services = now + Math.max(TIMER_WAIT, time.spare)
    await Promise.race([run.activity.drain({ timers, services }), run.failed.promise])
  }
  clearTimeout(watchdog)
  await run.close()
  return ending
}

/** A transaction that the platform kills would hold up every caller of its documents for 30 s. */
function watchTimeLimit(run: Run, time: TimeLimit): NodeJS.Timeout | undefined {
  const left = time.left ?? 0
  const giveUp = () => !run.bare && run.fail(outOfTime('lost'))
  return left > 2 * LAST_MOMENT ? setTimeout(giveUp, left - LAST_MOMENT) : undefined
}

function judge({ failure }: Run, ending: Ending, recordsRefusals: boolean): Verdict {
  // Whatever the handler made of a transient failure, a refusal included, it did not see the real data.
  if (failure instanceof DbFailure) throw failure
  if (failure instanceof Unprotectable) return lastingFailure(failure)
  const thrown: unknown = ending?.status === 'rejected' ? ending.reason : undefined
  const refusal = [thrown, failure].find(isBusinessError)
  if (refusal && recordsRefusals) return errorVerdict(refusal, 'not-applied')
  if (refusal) throw refusal
  if (failure) return lastingFailure(failure)
  if (ending?.status === 'fulfilled') return resultVerdict(ending.value, 'not-applied')
  throw isSdkOutage(thrown) ? new DbFailure('run the handler', thrown) : thrown
}

function lastingFailure(error: Error): Verdict {
  // The failure becomes an answer, so the platform will not log it.
  console.error(error)
  return errorVerdict(error, 'not-applied')
}
