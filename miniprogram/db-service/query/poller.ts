import type { Host } from '../host/host'
import { pollPause } from '../policy/poll'
import { ignore } from '../values/callbacks'
import { kindOf } from '../values/guards'
import type { Confirmed } from './pager'
import type { Poll } from './types'

export interface Poller {
  /** A read has ended, so the next is planned from now, if there is to be one. */
  plan(confirmed: Confirmed): void
  stop(): void
}

export function createPoller(host: Host, poll: Poll, onDue: () => void): Poller {
  let failures = 0
  let clearTimer = ignore

  /** An `until` that throws would do so for ever, at a billed call each time. */
  function isDone({ status, pages: [first] }: Confirmed): boolean {
    try {
      const answer = status === 'success' && poll.until?.(first!.selected)
      if (kindOf(answer) === 'Promise') throw new TypeError('poll.until must not be async')
      return !!answer
    } catch (error) {
      console.error(error)
      return true
    }
  }

  return {
    plan(confirmed) {
      clearTimer()
      failures = confirmed.error ? failures + 1 : 0
      const pause = pollPause(poll.every, failures, confirmed.error)
      if (pause !== undefined && !isDone(confirmed)) clearTimer = host.after(pause, onDue)
    },
    stop: () => clearTimer(),
  }
}
