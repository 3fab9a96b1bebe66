/** Claim, run, record: for effects that no transaction can undo. */
import type { Verdict } from '../miniprogram/db-service/protocol/wire'
import { isBusinessError } from './business-error'
import { contend } from './contend'
import { invoke, type Handler } from './invocation'
import { checkArguments, type OnceOptions } from './options'
import type { Cloud } from './sdk'
import type { Untyped } from './transaction-db'
import { atomically } from './transaction/atomically'
import { errorVerdict, resultVerdict } from './verdict'
import { wrap, type Call, type Main } from './wrap'

/** The longest time limit that a function can have, for when `context` does not give this one's. */
const LONGEST_TIME_LIMIT = 60_000

/**
 * Runs an existing handler at most once for each token, and gives every duplicate its answer.
 * A handler that throws or is killed is never run again, and its outcome is `'unknown'`.
 */
export function atMostOnce<E = Untyped, R = unknown, C = Untyped>(
  cloud: Cloud,
  handler: Handler<E, R, C>,
  options: OnceOptions<E> = {},
): Main<E, R> {
  checkArguments(cloud, handler, options)
  const runPlain = ({ event, context }: Call<E>) => invoke(handler, event, context as C)

  return wrap(cloud, options, {
    handler,
    runPlain,
    async run(call, database, receipt) {
      const lease = call.time.left ?? LONGEST_TIME_LIMIT
      const taken = await contend({ database, time: call.time, receipt }, async () => {
        if (receipt.claimed) return
        await (receipt.isNew
          ? receipt.claim(database, lease)
          : atomically(database, (into) => receipt.claim(into, lease)))
      })
      return taken ?? receipt.record(await verdictOf(() => runPlain(call)))
    },
  })
}

async function verdictOf(run: () => unknown): Promise<Verdict> {
  let returned = false
  try {
    const result = await run()
    returned = true
    return resultVerdict(result, 'applied')
  } catch (error) {
    // The exception becomes an answer, so the platform will not log its stack.
    if (!isBusinessError(error)) console.error(error)
    return errorVerdict(error, returned ? 'applied' : 'unknown')
  }
}
