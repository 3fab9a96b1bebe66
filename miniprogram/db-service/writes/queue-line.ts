/** One account's queued writes, which go one at a time and in order. */
import type { DbError } from '../errors/db-error'
import { notApplied, withOutcome, type Failure } from '../errors/failure'
import type { Host } from '../host/host'
import { afterQueueFailure, MAX_STRIKES, queuePause } from '../policy/queue'
import { QUESTION_VERSION, WIRE_VERSION } from '../protocol/wire'
import { ignore, soon } from '../values/callbacks'
import type { Book } from './book'
import type { Courier, Errand } from './courier'
import { endingIn, endingOf } from './ending'
import { belongsTo, callIdOf, type Owner, type Queueing, type WriteRecord } from './record'
import { settle } from './settle'

/** Other calls' successes restart a waiting line this many times for each write, so that its sends stay bounded. */
const MAX_NUDGES = 5
/** Checks of the network that must all say "offline" before the line tests whether that is true. */
const OFFLINE_CHECKS_BEFORE_PROBE = 7

type Queued = WriteRecord & { queue: Queueing }

export interface Line {
  /** Goes on if it has run dry or is paused. It does not cut a backoff short. */
  start(): void
  /** Looks again if the write that it rests on has gone, or has nobody to send it. */
  review(): void
  /** Another call has got through. */
  nudge(): void
}

/** `idle`: nothing to send. `busy`: a write is out. `waiting`: backing off. `paused`: until something changes. */
type State = 'idle' | 'busy' | 'waiting' | 'paused'
type Next = 'go-on' | 'waiting' | 'paused'

export function createLine(
  host: Host,
  book: Book,
  owner: Owner,
  courierFor: (write: Queued) => Courier | undefined,
): Line {
  const { ledger } = book
  const { network } = host
  let state: State = 'idle'
  let setbacks = 0
  let nudges = 0
  let wasResumed = false
  let restsOn: Queued | undefined
  let clearTimer = ignore

  const isInLine = (write: WriteRecord): write is Queued => !!write.queue && belongsTo(write, owner)
  const isExpired = (write: Queued) => write.status === 'queued' && host.now() >= write.queue.expiresAt

  function head(): Queued | undefined {
    for (const write of ledger.loaded().values()) if (isInLine(write)) return write
    return undefined
  }

  function wake(): void {
    if (state === 'busy') return
    state = 'busy'
    clearTimer()
    // Later, so that an app that is launching has called wx.cloud.init and configure.
    void soon(next)
  }

  function onNetwork(resumed: boolean): void {
    if (!resumed) return
    wasResumed = true
    wake()
  }

  function next(): void {
    const write = head()
    const courier = write && courierFor(write)
    if (!write || !courier) {
      state = 'idle'
      setbacks = 0
      return network.unwatch(onNetwork)
    }
    network.watch(onNetwork)
    network.check(() => {
      wasResumed = false
      void work(write, courier).then((then) => {
        if (then !== 'go-on') return rest(then, courier)
        setbacks = nudges = 0
        next()
      })
    })
  }

  async function work(write: Queued, courier: Courier): Promise<Next> {
    if (head() !== write) return 'go-on'
    if (isExpired(write)) return expel(write, courier)
    if (network.isOffline) {
      // A send would fail with no proof that it never left, and the write could no longer be taken back.
      const isDoubtful = setbacks >= OFFLINE_CHECKS_BEFORE_PROBE && !book.unwrapped.has(write)
      return isDoubtful ? probe(write, courier) : 'waiting'
    }
    if (write.status === 'queued') return deliver(write, courier)
    // It was given up on, and must not land after the next one.
    await settle(host, book, courier, write).catch(ignore)
    ledger.change(() => ledger.update(write, { queue: undefined }))
    return 'go-on'
  }

  function rest(then: 'waiting' | 'paused', courier: Courier): void {
    const line = [...ledger.loaded().values()].filter(isInLine)
    ledger.change(() => line.filter(isExpired).forEach((write) => expel(write, courier)))
    const expiries = line
      .filter((write) => write.status === 'queued')
      .map((write) => write.queue.expiresAt - host.now())
    const pause = then === 'waiting' ? queuePause(setbacks++, host.random()) : Infinity
    state = then
    restsOn = head()
    if (wasResumed || !restsOn || !courierFor(restsOn)) wake()
    else clearTimer = host.after(Math.min(pause, ...expiries), wake)
  }

  /** Takes a write out of the queue. One that may have run keeps its place until it has been settled once. */
  function expel(write: Queued, courier: Courier, failure: Failure = notApplied('TIMEOUT', 'it expired in the queue')) {
    ledger.change(() => {
      if (write.queue.wasSent) ledger.update(write, { status: 'unknown' })
      else book.end(write, endingIn(failure), courier.reader())
    })
    return 'go-on' as const
  }

  /** Asks about a call that is never made. A reply shows that the phone is wrong about being offline. */
  function probe(write: Queued, courier: Courier): Promise<Next> {
    const errand: Errand = {
      kind: 'question',
      write,
      start: () => ({ v: QUESTION_VERSION, token: write.token, calls: [callIdOf(write, 0)] }),
      onReply(reply) {
        if (reply.status === 'unwrapped') ledger.change(() => book.absorb(write, 1, reply, courier.reader()))
      },
    }
    return courier.run(errand).then(
      () => 'go-on',
      () => 'waiting',
    )
  }

  async function deliver(write: Queued, courier: Courier): Promise<Next> {
    const { queue, token } = write
    const { wasSent = false } = queue
    if (wasSent && book.unwrapped.has(write)) return expel(write, courier)
    let isOut = false
    const comeBack = () => {
      if (isOut) ledger.noteOut(write, -1)
      isOut = false
    }
    let hasLeft = false

    try {
      await courier.run({
        kind: 'queued',
        write,
        start() {
          // `ready` can take long, and can sign the first account in.
          if (head() !== write || isExpired(write)) return undefined
          hasLeft = isOut = queue.wasSent = true
          ledger.change(() => {
            ledger.noteOut(write, 1)
            ledger.update(write)
          })
          return { v: WIRE_VERSION, token, call: callIdOf(write), resend: wasSent, earlier: [] }
        },
        onReply(reply) {
          ledger.change(() => {
            comeBack()
            book.absorb(write, 1, reply, courier.reader())
          })
          // Watchers have now seen it as applied.
          if (write.status === 'applied' && !write.error) ledger.change(() => ledger.remove(write))
          return endingOf(reply, courier.reader()).failure
        },
      })
      return 'go-on'
    } catch (error) {
      const failure = error as DbError
      return ledger.change(() => {
        comeBack()
        if (!write.queue || head() !== write || (!hasLeft && isExpired(write))) return 'go-on'
        if (!hasLeft) return failure.retryable ? 'waiting' : 'paused'
        queue.wasSent = wasSent || failure.outcome !== 'not-applied'
        const then = afterQueueFailure(failure)
        if (then === 'strike') queue.strikes++
        ledger.update(write)
        if (then === 'give-up' || queue.strikes >= MAX_STRIKES)
          return expel(write, courier, withOutcome(failure, 'not-applied'))
        return then === 'pause' ? 'paused' : 'waiting'
      })
    }
  }

  return {
    start() {
      if (state !== 'waiting') wake()
    },
    review() {
      const write = head()
      if (state !== 'idle' && (write !== restsOn || !write || !courierFor(write))) wake()
    },
    nudge() {
      if ((state === 'waiting' || state === 'paused') && nudges++ < MAX_NUDGES) wake()
    },
  }
}
