/** What both modes share: finding a call's receipt, and answering in the form that its caller understands. */
import {
  FIELD,
  MAX_TOKEN_LENGTH,
  WIRE_VERSION,
  type Question,
  type Reply,
  type Ticket,
} from '../miniprogram/db-service/protocol/wire'
import { BusinessError } from './business-error'
import { contend } from './contend'
import { DbFailure } from './db-failure'
import { supervisor, unsupervised } from './hooks/supervisor'
import { fingerprint, isQuestion, isTicketOrQuestion, keyToken, takeTicket } from './intent'
import { callerOf, functionNameOf, TimeLimit } from './invocation'
import type { OnceOptions } from './options'
import { keyAddress, labelOf, tokenAddress } from './receipts/address'
import { Receipt } from './receipts/receipt'
import { openDatabase, type Cloud, type Database } from './sdk'
import { atomically } from './transaction/atomically'
import type { Answer } from './verdict'

/** A cloud function's `main`, or one route of it. `R` is what the client unwraps from its reply. */
export type Main<E, R> = (event: E, context?: unknown) => Promise<R>

export interface Call<E> {
  event: E
  context: unknown
  time: TimeLimit
  openid?: string
  token?: string
}

export interface Mode<E> {
  handler: (...args: never[]) => unknown
  /** Runs a call whose receipt is not known to be stored. */
  run(call: Call<E>, database: Database, receipt: Receipt): Promise<Answer>
  /** Runs a call that has no receipt, and gives its plain result. */
  runPlain(call: Call<E>): unknown
}

const MALFORMED: Answer = {
  status: 'failed',
  code: 'INVALID',
  outcome: 'not-applied',
  message: `${FIELD} is reserved for a ticket, whose token is text of 1 to ${MAX_TOKEN_LENGTH} characters.`,
}

export const callOf = <E>(cloud: Cloud, event: E, context: unknown, token?: string): Call<E> => ({
  event,
  context,
  time: new TimeLimit(context),
  openid: callerOf(cloud, context).openid,
  token,
})

export function wrap<E, R>(cloud: Cloud, options: OnceOptions<E>, mode: Mode<E>): Main<E, R> {
  const { scope, sharedKey = false } = options
  const handler = labelOf(mode.handler)

  async function serve(event: E, context: unknown, request?: Ticket | Question): Promise<unknown> {
    const caller = callerOf(cloud, context)
    const key = keyToken(options.key?.(event))
    const call = callOf(cloud, event, context, key ?? request?.token)
    if (call.token === undefined) return mode.runPlain(call)

    const origin = { event, caller, functionName: functionNameOf(context), scope, handler }
    const database = openDatabase(cloud)
    const receipt = new Receipt(database, {
      token: request && { request, address: tokenAddress(origin, request), fingerprint: fingerprint(event) },
      key: key === undefined ? undefined : keyAddress(origin, key, sharedKey, request?.owner?.account),
    })
    const { time } = call
    const bar = () => contend({ database, time, receipt }, () => atomically(database, (into) => receipt.bar(into)))
    const answer = async () => {
      if (isQuestion(request)) return (await receipt.lookUp()) ?? bar()
      return (receipt.isResend && (await receipt.lookUp())) || mode.run(call, database, receipt)
    }
    return answer()
      .catch(unavailable)
      .then(request ? marked : plain)
  }

  return async (received, context) => {
    const { event, ticket } = takeTicket(received)
    if (ticket !== undefined && !isTicketOrQuestion(ticket)) return marked(MALFORMED) as R
    // Inside a live handler it stays supervised, or atMostOnce would be a way out of the transaction.
    const answer = () => serve(event, context, ticket)
    return (await (supervisor()?.live ? answer() : unsupervised(answer))) as R
  }
}

function unavailable(error: unknown): Answer {
  if (!(error instanceof DbFailure)) throw error
  console.error(error.message)
  return { status: 'unavailable', message: error.message }
}

const marked = (answer: Answer): Reply => ({ [FIELD]: WIRE_VERSION, ...answer })

/** For a caller that is not our client. Only an exception makes a notifier deliver again. */
export function plain(answer: Answer): unknown {
  if (answer.status === 'done') return answer.result
  if (answer.status === 'pending' || answer.status === 'barred')
    throw new Error('wx-db-service: another call is in the way. Call again.')
  if (answer.status === 'unavailable') throw new Error(answer.message)
  if (answer.code === 'BUSINESS') throw new BusinessError(answer.businessCode!, answer.message)
  throw new Error(`wx-db-service: ${answer.code}, outcome ${answer.outcome}. ${answer.message}`)
}
