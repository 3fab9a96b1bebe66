import type { Call } from './call'
import type { Context } from './context'
import { declaresFailure, unwrap } from './envelopes'
import { unknown } from './errors'
import { DEDUPES, type Route } from './routes'
import { uniqueId } from './text'
import { claim, release } from './tokens'
import { transmit, type Report, type Transport } from './transport'
import { merge } from './util'
import { FIELD, WIRE_VERSION, type Reply, type Ticket } from './protocol/wire'

const ASK_AGAIN: Report = {}

/** Sends under the intent's token, and reads the server half's replies. */
export function createTokenTransport(
  context: Context,
  call: Call,
  route: Route,
  isInherited: unknown,
  isWanted: () => unknown,
): Transport {
  const id = uniqueId(context.host)
  const { ownToken } = call
  let [token, isRecent] = claim(context, call)

  return async (attempt) => {
    const ticket: Ticket = {
      v: WIRE_VERSION,
      token,
      call: id,
      resend: (!!isInherited && !ownToken) || attempt.attempt > 1,
    }
    const report = await transmit(context.host, call, attempt, isWanted, merge(call.data, { [FIELD]: ticket }))
    const { answer } = report
    if (!answer) return report

    const reply = Object(answer.result) as Reply
    route.known[DEDUPES] = reply[FIELD] === WIRE_VERSION
    if (!route.known[DEDUPES])
      return {
        fault: unknown('CONFIG', 'the reply is not from exactlyOnce or atMostOnce', {
          result: answer.result,
        }),
      }
    // A reply under a token that has since been replaced is about the earlier call.
    if (reply.status === 'pending' || reply.status === 'barred' || ticket.token !== token) return ASK_AGAIN
    if (reply.status === 'unavailable') return { fault: unknown('UNAVAILABLE', reply.message) }

    const { replay } = reply
    const { result } = reply as { result?: unknown }
    const fault =
      reply.status === 'failed' &&
      unknown(reply.code, reply.message, { outcome: reply.outcome, businessCode: reply.businessCode })
    if (replay && replay.call !== id && !(replay.sameData && isRecent)) {
      // The receipt is an earlier call's, and this call is no plain retry of it.
      const [earlier, refusal] = fault ? [result, fault] : unwrap(call, result)
      if (!refusal || refusal.outcome === 'applied') {
        // Only the app's `unwrap` can tell whether an answer that looks like a refusal is one.
        const outcome = declaresFailure(call, result) ? 'unknown' : 'applied'
        return { isVerdict: true, fault: { code: 'CONFLICT', outcome, result: earlier } }
      }
      if (!ownToken && (refusal.code === 'BUSINESS' || refusal.outcome === 'not-applied')) {
        if (isWanted()) {
          release(context, call)
          ;[token, isRecent] = claim(context, call)
        }
        return ASK_AGAIN
      }
    }
    return fault ? { isVerdict: true, fault } : { answer: merge(answer, { result, replayed: !!replay }) }
  }
}
