import type { Call } from './call'
import { unwrap, type Unwrapped } from './envelopes'
import type { StoredRoute } from './formats'
import type { Host } from './host'
import { uniqueId } from './text'
import type { Tokens } from './tokens'
import { NOTHING as ASK_AGAIN, callFunction, type Answer, type Report, type Transport } from './transport'
import { FIELD, WIRE_VERSION, type Reply, type Ticket } from './wire'

/** Sends under the intent's token, and reads the server half's replies. */
export function createTokenTransport(host: Host, call: Call, tokens: Tokens, route: StoredRoute): Transport {
  const id = uniqueId(host)
  const keyed = call.options.idempotencyKey != null
  let claim = tokens.claim(call)
  let resend = !!claim.inherited && !keyed

  function read({ result: raw, requestID }: Answer, isWanted: () => boolean): Report {
    const reply = raw as Reply | undefined
    route.dedupes = !!reply && reply[FIELD] === WIRE_VERSION
    if (!reply || !route.dedupes) {
      const detail = 'the function does not dedupe tokens. Wrap it in exactlyOnce or atMostOnce'
      return { failure: { code: 'CONFIG', outcome: 'unknown', detail, result: raw } }
    }
    if (reply.status === 'pending') return ASK_AGAIN
    if (reply.status === 'unavailable')
      return { failure: { code: 'UNAVAILABLE', outcome: 'unknown', detail: reply.message } }

    const { replay } = reply
    const result = reply.status === 'done' ? reply.result : undefined
    const failure =
      reply.status === 'failed'
        ? { code: reply.code, outcome: reply.outcome, detail: reply.message, businessCode: reply.businessCode }
        : undefined
    if (replay && replay.call !== id && !(replay.sameData && claim.recent)) {
      // The receipt is an earlier call's, and this call is no plain retry of it.
      const earlier: Unwrapped = failure ? { failure } : unwrap(call.options, result)
      const refusal = earlier.failure
      if (!refusal || refusal.outcome === 'applied')
        return { final: true, failure: { code: 'CONFLICT', outcome: 'applied', result: earlier.result } }
      if (!keyed && (refusal.code === 'BUSINESS' || refusal.outcome === 'not-applied')) {
        if (isWanted()) {
          claim.release()
          claim = tokens.claim(call)
        }
        return ASK_AGAIN
      }
    }
    return failure ? { final: true, failure } : { final: true, answer: { result, requestID, replayed: !!replay } }
  }

  return {
    inherited: claim.inherited,
    release: () => claim.release(),
    send(_attempt, isWanted, report) {
      const { token } = claim
      const ticket: Ticket = { v: WIRE_VERSION, token, call: id, resend }
      resend = true
      callFunction(call, Object.assign({}, call.data, { [FIELD]: ticket }), (sent) =>
        // A reply under a token that has since been replaced is about the earlier call.
        report(sent.answer ? (token === claim.token ? read(sent.answer, isWanted) : ASK_AGAIN) : sent),
      )
    },
  }
}
