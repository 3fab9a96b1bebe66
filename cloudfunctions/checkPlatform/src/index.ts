/**
 * Checks, in your own environment, what the exactly-once guarantee assumes of the platform. Raise its time limit to
 * 20 s, call it once from the app (it refuses, but notes how it was called), then run it with 云端测试 in the console.
 */
import { isDeepStrictEqual } from 'util'
import { callerOf, functionNameOf, ownVariables, TimeLimit } from '../../../server/invocation'
import { messageOf } from '../../../server/values'
import { cloud } from '../../database'
import { DATABASE_CHECKS, type Check } from './database-checks'
import { Scratch } from './scratch'

interface Line {
  name: string
  assumption: string
  status: 'pass' | 'fail' | 'not-checked'
  detail?: string
}

/** Kept back from the time limit for cleaning up, in trips. */
const CLEAN_UP_TRIPS = 10

/** Whether the latest user's call to this instance named its user in its own variables. */
let userWasNamed: boolean | undefined

export async function main(_event: unknown, context: unknown): Promise<{ ok: boolean; checks: Line[] }> {
  const source = String((ownVariables(context)?.TCB_SOURCE as string | undefined) ?? cloud.getWXContext().SOURCE)
  // `wx_client`, `web_client` and chains such as `wx_client,scf`. Only an app's developers can use DevTools.
  if (source.includes('client')) {
    if (source === 'wx_client') userWasNamed = Boolean(callerOf(cloud, context).openid)
    throw new Error('checkPlatform is for the app’s owner. Run it from the cloud console.')
  }
  const checks = [...checkContext(context, source), ...(await checkDatabase(context))]
  return { ok: checks.every(({ status }) => status !== 'fail'), checks }
}

const judged = (holds: boolean, detail: string): Pick<Line, 'status' | 'detail'> =>
  holds ? { status: 'pass' } : { status: 'fail', detail }

/** The variables hold secrets, so no line quotes them. */
function checkContext(context: unknown, source: string): Line[] {
  const own = ownVariables(context)
  const hasNoUser = !['wx_devtools', 'wx_localdebug'].includes(source)
  const identity = (): Pick<Line, 'status' | 'detail'> => {
    if (hasNoUser && own?.WX_OPENID) return judged(false, 'This call has no user, yet its own variables name one.')
    if (userWasNamed !== undefined) return judged(userWasNamed, 'A user’s call did not name its user.')
    return { status: 'not-checked', detail: 'Call this function from the app, then run it here again straight away.' }
  }
  return [
    {
      name: 'call-variables',
      assumption: 'The context holds the call’s own variables.',
      ...judged(own !== undefined, 'It has neither environment nor environ.'),
    },
    { name: 'call-identity', assumption: 'Those name the call’s user, and never an earlier one.', ...identity() },
    {
      name: 'call-facts',
      assumption: 'The context gives the time limit, and the process gives the function’s name.',
      ...judged(new TimeLimit(context).left !== undefined && Boolean(functionNameOf({})), 'One of them is missing.'),
    },
  ]
}

async function checkDatabase(context: unknown): Promise<Line[]> {
  const stopAt = Date.now() + (new TimeLimit(context).left ?? Infinity)
  const scratch = new Scratch()
  await scratch.prepare()
  const began = Date.now()
  let trips = 0
  const lines: Line[] = []
  try {
    for (const check of DATABASE_CHECKS) {
      const tripTime = trips && (Date.now() - began) / trips
      const fits = Date.now() + (check.trips + CLEAN_UP_TRIPS) * tripTime < stopAt
      const outcome = fits ? await carryOut(check, scratch) : NO_TIME
      lines.push({ name: check.name, assumption: check.assumption, ...outcome })
      if (fits) trips += check.trips
    }
  } finally {
    await scratch.cleanUp()
  }
  return lines
}

const NO_TIME = { status: 'not-checked', detail: 'Raise this function’s time limit to 20 s.' } as const

async function carryOut(check: Check, scratch: Scratch): Promise<Pick<Line, 'status' | 'detail'>> {
  const seen = await check.observe(scratch).catch(messageOf)
  await scratch.endTransactions()
  const detail = `Expected ${JSON.stringify(check.expected)}, and saw ${JSON.stringify(seen)}.`
  return judged(isDeepStrictEqual(seen, check.expected), detail)
}
