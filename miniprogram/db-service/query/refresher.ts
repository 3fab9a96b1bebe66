/** Decides when a load reads again unasked. It waits while the page is hidden, and while another read is out. */
import { isPassing } from '../errors/failure'
import type { Host } from '../host/host'
import { soon } from '../values/callbacks'
import { askedAtOf, type Page } from './page'
import type { Pager } from './pager'
import { createPoller } from './poller'
import type { Poll } from './types'

export interface Refresher {
  /** Only a read that began after this moment will do. Default: now. */
  outdate(moment?: number): void
  /** Refreshes if that is due. Later in the tick, so that writes that end together cost one read. */
  review(): void
  /** A read has ended. */
  plan(): void
  /** An answer that the load cannot use has come since it fell back on the cache, so the cloud is within reach. */
  noteLateAnswer(): void
  setVisible(isVisible: boolean): void
  /** Makes no read until the next `plan`, and holds no timer or listener. */
  stop(): void
}

/** `isBehind` says whether a write that has ended since a moment is one that the load should read back. */
export function createRefresher(
  host: Host,
  pager: Pager,
  poll: Poll | undefined,
  isBehind: (pages: readonly Page[], moment: number) => boolean,
): Refresher {
  const poller = poll && createPoller(host, poll, () => prompt('refresh'))
  let isActive = false
  let isVisible = true
  let outdatedAt = 0
  let shownAt = 0
  /** What a poll or a reconnection wants, unless a read ends first. */
  let prompted: 'refresh' | 'more' | undefined
  /** Once until a success, or a function that always answers too late would be called for ever. */
  let hasFollowedLateAnswer = false

  /** What came before this moment needs no read. A passing failure excuses it only until the page is next shown. */
  function coveredAt(): number {
    const { pages, error, triedAt = 0 } = pager.confirmed()
    const isExcused = error && (triedAt > shownAt || !isPassing(error))
    return Math.max(askedAtOf(pages), isExcused ? triedAt : 0)
  }

  function review(): void {
    void soon(() => {
      if (!isActive || !isVisible || pager.isBusy()) return
      const moment = coveredAt()
      if (prompted === 'refresh') pager.refresh('timer')
      else if (outdatedAt > moment || isBehind(pager.confirmed().pages, moment)) pager.refresh('library')
      else if (prompted) pager.more('timer')
    })
  }

  function prompt(what: typeof prompted): void {
    prompted = what
    review()
  }

  function outdate(moment = host.moment()): void {
    outdatedAt = Math.max(outdatedAt, moment)
    review()
  }

  function onNetwork(resumed: boolean): void {
    const { error, more } = pager.confirmed()
    if (resumed && prompted !== 'refresh') prompt(!error && more === 'error' ? 'more' : 'refresh')
  }

  return {
    outdate,
    review,
    plan() {
      const confirmed = pager.confirmed()
      const { error, more } = confirmed
      isActive = true
      prompted = undefined
      if (!error) hasFollowedLateAnswer = false
      poller?.plan(confirmed)
      if (error || more === 'error' || more === 'stale') host.network.watch(onNetwork)
      else host.network.unwatch(onNetwork)
      review()
    },
    noteLateAnswer() {
      if (pager.confirmed().status !== 'stale' || hasFollowedLateAnswer) return
      hasFollowedLateAnswer = true
      outdate()
    },
    setVisible(visible) {
      isVisible = visible
      if (visible) shownAt = host.moment()
      review()
    },
    stop() {
      isActive = false
      poller?.stop()
      host.network.unwatch(onNetwork)
    },
  }
}
