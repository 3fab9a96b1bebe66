import { byteLength } from './text'
import type { DbEvent } from './types'
import { quietly } from './util'

/** WeChat merges a page's lines into one entry of at most 5 KB and 200 calls. The rest is left for the app's own. */
const BYTES_PER_PAGE = 4000

/** An `onEvent` that writes trouble to WeChat's realtime log. Plain successes would use up its 5,000 entries a day. */
export function realtimeLog(): (event: DbEvent) => void {
  let page: unknown
  let used = 0

  return (event) => {
    const { type, code, attempt } = event
    if (code === 'CANCELLED' || (type === 'success' && attempt < 2)) return
    if (page !== (page = quietly(() => getCurrentPages().slice(-1)[0]))) used = 0
    const isFailure = type === 'failure'
    const total = used + byteLength(JSON.stringify(event))
    // Other events get only half of the room, so that they cannot crowd out a failure.
    if (total > BYTES_PER_PAGE / (isFailure ? 1 : 2)) return
    used = total
    quietly(() => wx.getRealtimeLogManager()[isFailure ? 'error' : 'warn'](event))
  }
}
