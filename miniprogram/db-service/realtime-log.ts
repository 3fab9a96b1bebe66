import { quietly } from './host'
import { byteLength } from './text'
import type { DbEvent } from './types'

/** WeChat merges a page's lines into one entry of at most 5 KB and 200 calls. The rest is left for the app's own. */
const BYTES_PER_PAGE = 4000

/** An `onEvent` that writes trouble to WeChat's realtime log. Plain successes would use up its 5,000 entries a day. */
export function realtimeLog(): (event: DbEvent) => void {
  let page: unknown
  let used = 0

  return (event) => {
    const { type, code, attempt } = event
    if (code === 'CANCELLED' || (type === 'success' && attempt < 2)) return
    const current = quietly(() => getCurrentPages().slice(-1)[0])
    if (current !== page) used = 0
    page = current

    const level = type === 'failure' ? 'error' : type === 'fallback' || type === 'breaker-open' ? 'warn' : 'info'
    const bytes = byteLength(JSON.stringify(event)) + 10
    // Retries and hedges get only half of the room, so that they cannot crowd out a failure.
    if (used + bytes > BYTES_PER_PAGE / (level === 'info' ? 2 : 1)) return
    used += bytes
    quietly(() => wx.getRealtimeLogManager()[level]('db', event))
  }
}
