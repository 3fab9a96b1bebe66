/** What a load shows: its confirmed pages, with the writes that they may not hold laid over them. */
import type { Act } from '../writes/activity'
import { createOverlay, isLaidOver } from './overlay'
import { distinct, rowsOf, type Page } from './page'
import type { Confirmed } from './pager'
import type { AnyLoadOptions, LoadState } from './types'

export interface View {
  /** `result` and `items` are the same objects as before for as long as nothing has changed them. */
  stateOf(confirmed: Confirmed): LoadState
  /** Whether `optimistic` changes what is confirmed for the writes that have ended since `moment`. */
  isBehind(confirmed: Confirmed, moment: number): boolean
}

export function createView({ paging, optimistic }: AnyLoadOptions, acts: () => Act[]): View {
  const overlay = optimistic && createOverlay(optimistic)
  let joined: { pages: readonly Page[]; value: unknown } | undefined
  let laid: { value: unknown; acts: Act[]; shown: unknown } | undefined

  /** What `optimistic` edits. */
  function valueOf(pages: readonly Page[]): unknown {
    if (joined?.pages !== pages) joined = { pages, value: paging ? rowsOf(pages) : (pages[0]?.result ?? null) }
    return joined.value
  }

  function shownOf(pages: readonly Page[]): unknown {
    const value = valueOf(pages)
    if (!overlay || !pages.length) return value
    const askedAt = Math.min(...pages.map(({ stamp }) => stamp.askedAt))
    const due = acts().filter((act) => isLaidOver(act, askedAt))
    const isSame =
      laid &&
      laid.value === value &&
      laid.acts.length === due.length &&
      laid.acts.every((act, index) => act === due[index])
    if (!isSame) {
      const shown = overlay.lay(value, due)
      laid = { value, acts: due, shown: paging && shown !== value ? distinct(shown as unknown[]) : shown }
    }
    return laid!.shown
  }

  return {
    stateOf({ pages, status, attempt, message, cachedAt = null, more }) {
      const shown = shownOf(pages)
      const state = { status, result: paging ? (pages[0]?.result ?? null) : shown, attempt, message, cachedAt }
      return paging ? { ...state, items: shown as unknown[], hasMore: !!pages.slice(-1)[0]?.next, more } : state
    },
    isBehind({ pages }, moment) {
      if (!overlay || !pages.length) return false
      return overlay.changes(
        valueOf(pages),
        acts().filter(({ endedAt = 0 }) => endedAt > moment),
      )
    },
  }
}
