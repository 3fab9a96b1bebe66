/** What a final reply means for the write that it belongs to. */
import { notApplied, unknown, type Failure, type Outcome } from '../errors/failure'
import type { Replay } from '../protocol/wire'
import { judge, type Opener } from '../transport/envelopes'
import type { FinalReply } from '../transport/send'
import { copyOf } from '../values/copy'

export interface Ending {
  outcome: Outcome
  /** After `unwrap`. */
  result?: unknown
  /** What a caller is rejected with. */
  failure?: Failure
}

/** For a write of which no send has run, and none now can. */
export const NEVER_RAN: Failure = /* @__PURE__ */ notApplied('CANCELLED', 'no send of it ran, and none can now')

export const UNWRAPPED = 'the function is not wrapped in exactlyOnce or atMostOnce, or its router changed the reply'

export const replayOf = (reply: FinalReply): Replay | undefined => ('replay' in reply ? reply.replay : undefined)

export const endingIn = (failure: Failure): Ending => ({ outcome: failure.outcome, result: failure.result, failure })

export function endingOf(reply: FinalReply, opener: Opener): Ending {
  if (reply.status === 'barred') return endingIn(NEVER_RAN)
  if (reply.status === 'unwrapped') return endingIn(unknown('CONFIG', UNWRAPPED, { result: reply.result }))
  if (reply.status === 'failed') {
    const { code, outcome, message, businessCode } = reply
    return endingIn({ code, outcome, detail: message, businessCode })
  }
  const { result, failure, isMisfit, looksRefused } = judge(opener, copyOf(reply.result))
  if (!failure) return { outcome: looksRefused ? 'unknown' : 'applied', result }
  if (!isMisfit) return endingIn(failure)
  const detail =
    failure.code === 'CONFIG' ? failure.detail : 'unwrap expects an envelope, and the handler returned none'
  return endingIn({ code: 'CONFIG', outcome: 'applied', detail, cause: failure.cause, result: reply.result })
}

/** Whether a reply says that the function declined, so that a new call may be tried. */
export const isDeclined = ({ outcome, failure }: Ending): boolean =>
  outcome === 'not-applied' || failure?.code === 'BUSINESS'
