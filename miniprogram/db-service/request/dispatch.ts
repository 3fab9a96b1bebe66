/** Makes one attempt of a call that has no token: of a function, with fixed or made data, or of a task. */
import type { Send } from '../attempts/types'
import { classify, unsent } from '../errors/classify'
import { notApplied, withOutcome } from '../errors/failure'
import type { Host } from '../host/host'
import { capture } from '../transport/payload'
import { callFunction, failed, type Report, type Target } from '../transport/send'
import { createCancelToken, type CancelToken } from '../values/cancel-token'
import type { Caller } from './caller'

export interface Dispatcher {
  send: (send: Send, caller: Caller, isWanted: () => boolean) => Promise<Report>
  /** No attempt that is still running is wanted any more. */
  cancelAll: () => void
}

export function createDispatcher(host: Host, target: Target): Dispatcher {
  let running: Set<CancelToken> | undefined

  async function sendMade({ attempt, failure }: Send, caller: Caller, isWanted: () => boolean): Promise<Report> {
    const { request, policy } = caller.call
    const cancelToken = createCancelToken()
    ;(running ??= new Set()).add(cancelToken)
    try {
      const made = await policy.make!({ attempt, error: failure && caller.errorOf(failure), cancelToken })
      if (request.isTask) return { type: 'answer', answer: { result: made } }
      const { data } = capture(host, made)
      return isWanted() ? callFunction(host, target, request.name, data) : failed(notApplied('CANCELLED'))
    } catch (cause) {
      if (!request.isTask) return failed(unsent(cause))
      // The step that failed may have come after others that wrote.
      return failed(request.mode === 'read' ? classify(cause) : withOutcome(classify(cause), 'unknown'))
    } finally {
      running.delete(cancelToken)
    }
  }

  return {
    send(send, caller, isWanted) {
      const { request, policy } = caller.call
      return policy.make
        ? sendMade(send, caller, isWanted)
        : callFunction(host, target, request.name, request.payload!.data)
    },
    cancelAll: () => running?.forEach((token) => token.cancel()),
  }
}
