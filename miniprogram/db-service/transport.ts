import type { Call } from './call'
import { classify, unsent } from './classify'
import { capture } from './data'
import { refuse, type Failure } from './errors'
import type { Host } from './host'
import type { CallResult } from './platform'
import type { Attempt } from './types'

export interface Answer extends CallResult {
  replayed?: boolean
}

/** What came of one send. With neither an answer nor a fault, the write is in progress: ask again. */
export interface Report {
  answer?: Answer
  fault?: Failure
  /** The fault is the server half's verdict, which holds for every send. */
  isVerdict?: boolean
}

/** Makes one send. It never rejects, and knows nothing of time or of repeating. */
export type Transport = (attempt: Attempt) => Promise<Report>

export async function transmit(
  host: Host,
  call: Call,
  attempt: Attempt,
  isWanted: () => unknown,
  data = call.data,
): Promise<Report> {
  const { name, cloud, env, make } = call
  let sent: unknown = call.isTask
  try {
    if (sent) return { answer: { result: await make!(attempt) } }
    if (make) data = capture(host, await make(attempt)).data
    if (!cloud || !isWanted()) refuse(cloud ? '' : 'no wx.cloud.init', cloud ? 'CANCELLED' : 'CONFIG')
    sent = cloud.callFunction(env ? { name, data, config: { env } } : { name, data })
    return { answer: Object(await sent) as Answer }
  } catch (cause) {
    return { fault: (sent ? classify : unsent)(cause) }
  }
}
