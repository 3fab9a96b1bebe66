/** One account's queued writes, which go one at a time and in order. This file decides when. */
import type { Host } from '../host/host'
import { queuePause } from '../policy/queue'
import { ignore, soon } from '../values/callbacks'
import type { Book } from './book'
import type { Courier } from './courier'
import { deliver, expel, isExpired, probe, type Next } from './delivery'
import { belongsTo, type Owner, type Queued, type WriteRecord } from './record'
import { settle } from './settle'

/** So many nudges bring a try at once. After them the backoff holds, or a busy app would pay for a try with each call. */
const MAX_NUDGES = 5
/** Checks of the network that must all say "offline" before the line tests whether that is true. */
const OFFLINE_CHECKS_BEFORE_PROBE = 7

export interface Line {
  /** There may be more to send, or new settings to send it with. It does not cut a backoff short. */
  start(): void
  /** Goes on if the write that it rests on has gone, or has nobody to send it. */
  review(): void
  /** Another call has got through. */
  nudge(): void
}

type Rest = Extract<Next, 'waiting' | 'paused'>

export function createLine(
  host: Host,
  book: Book,
  owner: Owner,
  courierFor: (write: Queued) => Courier | undefined,
): Line {
  const { ledger } = book
  const { network } = host
  let state: 'idle' | 'busy' | Rest = 'idle'
  /** Set while it is waiting or paused. */
  let restsOn: Queued | undefined
  let setbacks = 0
  let nudges = 0
  let wasResumed = false
  let clearTimer = ignore

  const isInLine = (write: WriteRecord): write is Queued => !!write.queue && belongsTo(write, owner)

  function head(): Queued | undefined {
    for (const write of ledger.loaded().values()) if (isInLine(write)) return write
    return undefined
  }

  function wake(): void {
    if (state === 'busy') return
    state = 'busy'
    restsOn = undefined
    clearTimer()
    // Later, so that an app that is launching has called wx.cloud.init and configure.
    void soon(next)
  }

  function wakeAfresh(): void {
    setbacks = nudges = 0
    wake()
  }

  function onNetwork(resumed: boolean): void {
    if (!resumed) return
    wasResumed = true
    wakeAfresh()
  }

  function next(): void {
    const write = head()
    const courier = write && courierFor(write)
    if (!write || !courier) {
      state = 'idle'
      setbacks = nudges = 0
      return network.unwatch(onNetwork)
    }
    wasResumed = false
    network.watch(onNetwork)
    network.check(() => {
      void work(write, courier).then((then) => {
        if (then === 'waiting' || then === 'paused') return rest(then)
        if (then === 'through') setbacks = nudges = 0
        next()
      })
    })
  }

  async function work(write: Queued, courier: Courier): Promise<Next> {
    if (head() !== write) return 'skipped'
    // It left before the login that passed it to this line.
    if (ledger.isOut(write)) return 'waiting'
    const isUnwrapped = book.unwrapped.has(write)
    if (isExpired(host, write) || (write.status === 'queued' && write.queue.wasSent && isUnwrapped)) {
      expel(book, courier, write)
      return 'skipped'
    }
    // A send would fail with no proof that it never left, and the write could no longer be taken back.
    if (network.isOffline)
      return setbacks >= OFFLINE_CHECKS_BEFORE_PROBE && !isUnwrapped ? probe(book, courier, write) : 'waiting'
    if (write.status === 'queued')
      return deliver(book, courier, write, () => head() === write && !isExpired(host, write))
    // It was given up on, and must not land after the next one.
    await settle(book, courier, write).catch(ignore)
    ledger.change(() => ledger.update(write, { queue: undefined }))
    return 'skipped'
  }

  /** Also wakes for the next expiry, so that a write behind the head ends on time. */
  function rest(how: Rest): void {
    let pause = how === 'waiting' ? queuePause(setbacks++, host.random()) : Infinity
    state = 'busy'
    restsOn = undefined
    ledger.change(() => {
      for (const write of [...ledger.loaded().values()].filter(isInLine)) {
        const courier = isExpired(host, write) && !ledger.isOut(write) && courierFor(write)
        if (courier) expel(book, courier, write)
        else if (write.queue.expiresAt > host.now()) pause = Math.min(pause, write.queue.expiresAt - host.now())
      }
    })
    const write = head()
    if (wasResumed || !write || !courierFor(write)) return next()
    state = how
    restsOn = write
    clearTimer = host.after(pause, wake)
  }

  function nudge(): void {
    if (restsOn && nudges++ < MAX_NUDGES) wake()
    else if (state === 'paused') {
      clearTimer()
      rest('waiting')
    }
  }

  return {
    start() {
      if (state === 'idle') wake()
      else if (state === 'paused') nudge()
    },
    review() {
      if (restsOn && !(isInLine(restsOn) && courierFor(restsOn))) wakeAfresh()
    },
    nudge,
  }
}
