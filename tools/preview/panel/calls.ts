/** Pieces each call together from the phone's sends and the client's events. */
import minBy from 'lodash/minBy'
import type { DbEvent } from '../../../miniprogram/db-service/index'
import { canonical, FIELD, type Reply } from '../../../miniprogram/db-service/protocol/wire'
import type { Phone } from '../../../testing/phone/index'
import type { FaultDetails, FunctionCall } from '../../../testing/phone/types'

const MAX_CALLS = 30

export interface Attempt {
  start: number
  end?: number
  /** What the network did to it, which the phone cannot know. */
  lost?: 'request' | 'reply'
  answer?: 'result' | 'replay' | 'pending' | 'error'
}

export interface Call {
  name: string
  data: string
  start: number
  attempts: Attempt[]
  /** Why the client made each send, by its number. It announces neither the first, nor asking about a write in progress. */
  reasons: Record<number, 'first' | 'retry' | 'hedge'>
  end?: number
  /** The event that ended it, or `relaunch`. */
  ending?: string
  code?: string
}

function answerIn(result: unknown): Attempt['answer'] {
  const reply = Object(result) as Reply
  if (!(FIELD in reply)) return 'result'
  if (reply.status === 'pending') return 'pending'
  if (reply.status === 'unavailable') return 'error'
  return reply.replay ? 'replay' : 'result'
}

export function createCallLog(phone: Phone, nextFault: () => FaultDetails) {
  const calls: Call[] = []
  const open = (name: string) => calls.filter((call) => call.name === name && !call.ending)
  // The SDK sends a tick after it is called, in the same order.
  const leaving: Attempt[] = []

  function begin(name: string, data: string, start: number): Call {
    calls.unshift({ name, data, start, attempts: [], reasons: { 1: 'first' } })
    calls.splice(MAX_CALLS)
    return calls[0]!
  }

  const send = phone.wx.cloud.callFunction
  phone.wx.cloud.callFunction = (options: FunctionCall) => {
    const reply = send(options)!
    const data = canonical({ ...options.data, [FIELD]: null })
    const call = open(options.name).find((other) => other.data === data) ?? begin(options.name, data, Date.now())
    const attempt: Attempt = { start: Date.now() }
    call.attempts.push(attempt)
    leaving.push(attempt)
    const settle = (answer: Attempt['answer']) => void Object.assign(attempt, { answer, end: Date.now() })
    reply.then(
      ({ result }) => settle(answerIn(result)),
      () => settle('error'),
    )
    return reply
  }

  phone.faults = ({ resends }) => {
    const fault = nextFault()
    if (!resends) leaving.shift()!.lost = fault.lose
    return fault
  }

  return {
    calls,

    /** An event names a function and not a call, so its call is the one that began `elapsed` ago. */
    hear({ type, name, attempt, code, elapsed }: DbEvent): void {
      const start = Date.now() - elapsed
      const call = minBy(open(name), (other) => Math.abs(other.start - start)) ?? begin(name, '', start)
      if (type === 'retry' || type === 'hedge') call.reasons[attempt] = type
      else Object.assign(call, { ending: type, code, end: Date.now() })
    },

    abandon(): void {
      for (const call of calls) if (!call.ending) Object.assign(call, { ending: 'relaunch', end: Date.now() })
    },
  }
}
