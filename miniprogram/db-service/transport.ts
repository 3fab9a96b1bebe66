import type { Call } from './call'
import { classify } from './classify'
import { copyOf } from './codec'
import { capture } from './data'
import { unwrap } from './envelopes'
import { createError, notApplied, refuse, withOutcome, type Failure } from './errors'
import { ignore, safely, type Host } from './host'
import type { CallResult } from './platform'
import type { Attempt } from './types'

export interface Answer extends CallResult {
  replayed?: boolean
}

/** What came of one send. With neither an answer nor a failure, the write is in progress: ask again. */
export interface Report {
  answer?: Answer
  failure?: Failure
  /** The server half's verdict, which holds for every send. */
  final?: boolean
}

/** Makes sends. It knows nothing of time or of repeating. */
export interface Transport {
  /** Calls `report` once, and never synchronously. `isWanted` is asked if the send cannot go out at once. */
  send(attempt: Attempt, isWanted: () => boolean, report: (report: Report) => void): void
  /** An earlier call may have done the same write. */
  inherited?: boolean
  /** Called when a caller has had a verdict, or there is proof that no send ran. */
  release(): void
}

export const NOTHING: Report = {}

const failed = (cause: unknown): Report => ({ failure: classify(cause) })
const unsent = (cause: unknown): Report => ({ failure: withOutcome(classify(cause), 'not-applied') })

export function callFunction(call: Call, data: unknown, report: (report: Report) => void): void {
  const { name, cloud, options } = call
  try {
    if (!cloud) refuse('wx.cloud is missing', 'CONFIG')
    const sent = cloud.callFunction(options.env ? { name, data, config: { env: options.env } } : { name, data })
    ;(sent as Promise<Answer>).then(
      (answer) => report({ answer: Object(answer) as Answer }),
      (cause) => report(failed(cause)),
    )
  } catch (cause) {
    void Promise.resolve(unsent(cause)).then(report)
  }
}

export function createTransport(host: Host, call: Call): Transport {
  const { run, options } = call

  /** An app's own `retryOn` can ask to retry what its `unwrap` refuses, such as an expired login code. */
  function review(sent: Report): Report {
    const { failure } = sent.answer ? unwrap(options, copyOf(sent.answer.result)) : NOTHING
    return failure && safely(options.retryOn!, createError(failure, call.name)) ? { failure } : sent
  }

  return {
    release: ignore,
    send(attempt, isWanted, done) {
      const report = options.retryOn && options.unwrap ? (sent: Report) => done(review(sent)) : done
      if (!run) return callFunction(call, call.data, report)
      const made = new Promise((resolve) => resolve(run(attempt)))
      if (call.isTask)
        return void made.then(
          (result) => report({ answer: { result } }),
          (cause) => report(failed(cause)),
        )
      made
        .then((data) => capture(host, data).data)
        .then(
          (data) => (isWanted() ? callFunction(call, data, report) : report({ failure: notApplied('CANCELLED') })),
          (cause) => report(unsent(cause)),
        )
    },
  }
}
