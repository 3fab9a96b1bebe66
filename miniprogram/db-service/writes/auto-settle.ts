/** While anything watches, settles one client's unknown writes, one at a time. */
import type { DbError } from '../errors/db-error'
import { hasCode, isPassing } from '../errors/failure'
import type { Host } from '../host/host'
import { backoff } from '../policy/backoff'
import { ignore } from '../values/callbacks'
import type { Book } from './book'
import type { Courier } from './courier'
import { belongsTo, callIdOf, isOpen, type WriteRecord } from './record'
import { settle } from './settle'

/** For each write, until the next reconnection or return to the foreground. */
const MAX_TRIES = 5
/** Also comes before the first try for a write that has just been given up on, whose answer may be on its way. */
const PAUSES = { baseDelay: 1500, maxDelay: 30_000 }

export interface AutoSettler {
  /** Settles for as long as it is held. Returns what lets go. */
  hold(): () => void
  /** The account has changed. */
  restart(): void
}

export function createAutoSettler(host: Host, book: Book, courier: Courier): AutoSettler {
  const { ledger } = book
  /** By a write's latest call, so that a retry starts afresh. `Infinity` after a lasting failure. */
  const tries = new Map<string, number>()
  let holders = 0
  let stopListening = ignore
  let clearTimer: (() => void) | undefined
  let isAsking = false

  const triesOf = (write: WriteRecord) => tries.get(callIdOf(write)) ?? 0
  const isUnsettled = (write: WriteRecord) =>
    isOpen(write) && !write.dismissedAt && !write.queue && !ledger.isOut(write) && triesOf(write) < Infinity

  /** The write that is due to be asked about, if any. Watches the network while any could be. */
  function next(): WriteRecord | undefined {
    const owner = courier.owner()
    const writes = holders ? [...ledger.loaded().values()] : []
    const unsettled = writes.filter((write) => belongsTo(write, owner) && isUnsettled(write))
    if (unsettled.length) host.network.watch(onNetwork)
    else host.network.unwatch(onNetwork)
    return unsettled.sort((a, b) => triesOf(a) - triesOf(b)).find((write) => triesOf(write) < MAX_TRIES)
  }

  function plan(isPrompt = false): void {
    const write = next()
    if (!write || isPrompt) {
      clearTimer?.()
      clearTimer = undefined
    }
    if (write && !isAsking)
      clearTimer ??= host.after(isPrompt ? 0 : backoff(triesOf(write), PAUSES, host.random()), ask)
  }

  function ask(): void {
    clearTimer = undefined
    const write = next()
    if (!write) return
    isAsking = true
    const call = callIdOf(write)
    tries.set(call, triesOf(write) + 1)
    const done = (error?: DbError | void) => {
      isAsking = false
      if (!error) tries.delete(call)
      else if (!isPassing(error) && !hasCode(error, 'BUSY', 'CANCELLED')) tries.set(call, Infinity)
      plan(!error)
    }
    settle(book, courier, write).then(done, done)
  }

  function onNetwork(resumed: boolean): void {
    if (!resumed) return
    tries.forEach((count, call) => count < Infinity && tries.delete(call))
    plan(true)
  }

  return {
    hold() {
      if (!holders++) {
        stopListening = ledger.listen(() => plan())
        plan(true)
      }
      let isHeld = true
      return () => {
        if (isHeld && !--holders) {
          stopListening()
          // The reconnection will go unseen, so it is counted now.
          onNetwork(host.network.isOffline)
          plan()
        }
        isHeld = false
      }
    },
    restart: () => plan(true),
  }
}
