/** What both modes share: finding a call's receipt, and answering in the form that its caller understands. */
import { FIELD, MAX_TOKEN_LENGTH, WIRE_VERSION, type Reply, type Ticket } from '../miniprogram/db-service/protocol/wire'
import { BusinessError } from './business-error'
import { DbFailure } from './db-failure'
import { digest, fingerprint, isTicket, keyToken, takeTicket } from './intent'
import { callerOf, functionNameOf } from './invocation'
import type { OnceOptions } from './options'
import { Receipt } from './receipt'
import { openDatabase, type Cloud } from './sdk'
import type { Answer } from './verdict'

/** A cloud function's `main`, or one route of it. `R` is what the client unwraps from its reply. */
export type Main<E, R> = (event: E, context?: unknown) => Promise<R>

export interface Call<E> {
  event: E
  context: unknown
  openid?: string
  token?: string
}

export interface Mode<E> {
  /** Runs a call whose receipt is not known to be stored. */
  run(call: Call<E>, receipt: Receipt): Promise<Answer>
  /** Runs a call that has no receipt, and gives its plain result. */
  runPlain(call: Call<E>): unknown
}

const MALFORMED: Answer = {
  status: 'failed',
  code: 'INVALID',
  outcome: 'not-applied',
  message: `${FIELD} is reserved for a ticket, whose token is text of 1 to ${MAX_TOKEN_LENGTH} characters.`,
}

export function wrap<E, R>(cloud: Cloud, options: OnceOptions<E>, mode: Mode<E>): Main<E, R> {
  async function serve(event: E, context: unknown, ticket?: Ticket): Promise<unknown> {
    const { appid, openid } = callerOf(cloud, context)
    const token = ticket ? ticket.token : keyToken(options.key?.(event))
    const call = { event, context, openid, token }
    if (token === undefined) return mode.runPlain(call)

    const scope = [appid, openid, functionNameOf(context), options.scope, ticket ? 'token' : 'key']
    const sender = ticket ? { call: ticket.call, fingerprint: fingerprint(event) } : {}
    const receipt = new Receipt(openDatabase(cloud), digest(JSON.stringify([...scope, token])), sender)
    const settle = async () => (ticket?.resend && (await receipt.lookUp())) || mode.run(call, receipt)
    const answer = await settle().catch(unavailable)
    return ticket ? marked(answer) : plain(answer)
  }

  return async (received, context) => {
    const { event, ticket } = takeTicket(received)
    return (ticket === undefined || isTicket(ticket) ? await serve(event, context, ticket) : marked(MALFORMED)) as R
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
  if (answer.status === 'pending') throw new Error('wx-db-service: another call is in the way. Call again.')
  if (answer.status === 'unavailable') throw new Error(answer.message)
  if (answer.code === 'BUSINESS') throw new BusinessError(answer.businessCode!, answer.message)
  throw new Error(`wx-db-service: ${answer.code}, outcome ${answer.outcome}. ${answer.message}`)
}
