import http, { type ClientRequest } from 'node:http'
import { currentCall } from './calls'
import { ORDER_HEADER, type SendOrder } from './messages'

/** Keeps the header small when a function sends thousands of requests at once. */
const MAX_LISTED = 200

/**
 * Tells the gateway which requests overlapped. It answers too fast to see that for itself, and `TransactionBusy`
 * must not depend on the machine's timing.
 */
export function numberRequests(gatewayPath: string): void {
  const send = http.request as (...args: unknown[]) => ClientRequest
  const unanswered = new Set<number>()
  let sent = 0

  http.request = (...args: unknown[]) => {
    const request = send(...args)
    if (!request.path.startsWith(gatewayPath)) return request
    const order: SendOrder = { number: ++sent, call: currentCall()?.id, unanswered: [...unanswered].slice(-MAX_LISTED) }
    const settle = () => unanswered.delete(order.number)
    unanswered.add(order.number)
    request.setHeader(ORDER_HEADER, JSON.stringify(order))
    return request.on('response', settle).on('error', settle).on('timeout', settle)
  }
}
