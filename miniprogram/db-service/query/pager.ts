/** The confirmed pages of one load, and the reads that change them. */
import { mustBeShown } from '../errors/classify'
import type { DbError } from '../errors/db-error'
import type { Host } from '../host/host'
import type { CacheOptions, Status } from '../request/types'
import { createCancelToken, type CancelToken } from '../values/cancel-token'
import type { Asker, FetchPage, Reading } from './fetch'
import type { Page } from './page'

const PAST_TTL: CacheOptions = { ttl: 0 }
const PAST_CACHE: CacheOptions = { maxAge: 0 }
/** While a list has no rows yet, this many pages are turned unasked. A filter on the server can leave pages empty. */
const MAX_EMPTY_PAGES = 5

export interface Confirmed {
  pages: readonly Page[]
  status: Status
  attempt: number
  message: string
  error?: DbError
  cachedAt?: number
  /** The status of the latest further page. */
  more: Status | null
}

export interface Pager {
  /** Replaced, never changed. */
  confirmed: Confirmed
  /** The moment at which the first page was last asked for. */
  triedAt: number
  isBusy(): boolean
  /** Reads the first page, and goes back to it alone. */
  load(asker: Asker): void
  /** Reads every page shown again, and swaps them in together. */
  refresh(asker: Asker): void
  /** Returns false if there is nothing to append, or a page is loading. */
  more(): boolean
  /** Takes an answer that came by another way, in place of the page at `index`. */
  replace(index: number, page: Page): void
  /** Ends every read. */
  cancel(): void
}

export interface PagerEvents {
  onChange(): void
  /** A read has ended, with an answer or a failure. */
  onEnd(): void
}

export const NOTHING_YET: Confirmed = { pages: [], status: 'loading', attempt: 1, message: '', more: null }

interface Ahead {
  token: CancelToken
  page?: Page
}

export function createPager(
  host: Host,
  fetchPage: FetchPage,
  data: unknown,
  prefetches: boolean,
  events: PagerEvents,
): Pager {
  /** A reload does not cancel earlier ones, or a page that reloads faster than answers come would never show one. */
  let loads: CancelToken[] = []
  let refreshing: CancelToken | undefined
  let appending: CancelToken | undefined
  let ahead: Ahead | undefined
  /** `more` was asked for during a refresh. */
  let isMoreOwed = false

  const nextData = () => pager.confirmed.pages.slice(-1)[0]?.next
  const statusOf = ({ status, attempt, message, error }: Reading) => ({ status, attempt, message, error })

  function set(changes: Partial<Confirmed>): void {
    pager.confirmed = { ...pager.confirmed, ...changes }
    events.onChange()
  }

  /** Cancels after `start`, so that a read that it makes can take over the flight of one that is cancelled. */
  function supersede(start?: () => void): void {
    const tokens = [refreshing, appending, ahead?.token]
    refreshing = appending = ahead = undefined
    start?.()
    for (const token of tokens) token?.cancel()
  }

  /** Ends a read of the first page, or of all. */
  function conclude(reading: Reading, fresh: readonly Page[], isFirstPage = true): void {
    const { pages: shown } = pager.confirmed
    const { status, error, page } = reading
    // `setCache` may have overtaken it.
    const isNewer = !!fresh[0] && fresh[0].stamp.rank >= (shown[0]?.stamp.rank ?? 0)
    const isTaken = isNewer && (status === 'success' || shown.length < 2)
    const pages = isTaken ? fresh : error && isFirstPage && mustBeShown(error) ? [] : shown
    if (pages !== shown) supersede()
    set({ ...statusOf(reading), pages, cachedAt: (status === 'stale' ? page : pages[0])?.cachedAt, more: null })
    goOn()
  }

  /** After a read has ended: makes the one that follows from it, if any. */
  function goOn(): void {
    const { pages, status, more } = pager.confirmed
    const isEmpty = pages.length <= MAX_EMPTY_PAGES && pages.every(({ rows }) => !rows.length)
    const isWanted = isMoreOwed || (isEmpty && more !== 'error' && status !== 'error')
    isMoreOwed = false
    if (isWanted && pager.more()) return
    if (prefetches && !ahead && nextData() && !pager.isBusy() && status === 'success' && more !== 'error') prefetch()
    events.onEnd()
  }

  function readNext(asker: Asker, token: CancelToken, onReading: (reading: Reading) => void): void {
    const { cachedAt } = pager.confirmed.pages[0]!
    // Only a page that was cached after the first one can belong with it.
    const cacheLimits = cachedAt === undefined ? PAST_CACHE : { maxAge: host.now() - cachedAt + 1 }
    fetchPage({ data: nextData(), isFirst: false, asker, cacheLimits, token }, onReading)
  }

  function prefetch(): void {
    const own: Ahead = (ahead = { token: createCancelToken() })
    readNext('library', own.token, ({ status, page }) => {
      if (status === 'success') own.page = page
    })
  }

  function append(more: Status, page: Page | undefined): void {
    appending = undefined
    supersede()
    const { pages } = pager.confirmed
    set({ more, pages: page ? [...pages, page] : pages })
    goOn()
  }

  function load(asker: Asker): void {
    const token = createCancelToken()
    const cacheLimits = asker === 'app' ? undefined : PAST_TTL
    pager.triedAt = host.moment()
    isMoreOwed = false
    loads.push(token)

    function onReading(reading: Reading): void {
      const { page, isEnd } = reading
      const place = loads.indexOf(token)
      const isLatest = place === loads.length - 1
      if (!isEnd) {
        const painted = page && !pager.confirmed.pages.length ? { pages: [page], cachedAt: page.cachedAt } : {}
        if (isLatest) set({ ...statusOf(reading), ...painted, more: null })
      } else if (isLatest || reading.status === 'success') {
        for (const earlier of loads.splice(0, place + 1).slice(0, -1)) earlier.cancel()
        conclude(reading, page ? [page] : [])
      } else loads.splice(place, 1)
    }
    supersede(() => fetchPage({ data, isFirst: true, asker, cacheLimits, token }, onReading))
  }

  function refresh(asker: Asker): void {
    const count = pager.confirmed.pages.length
    if (!count) return load(asker)
    const token = (refreshing = createCancelToken())
    const fresh: Page[] = []
    pager.triedAt = host.moment()

    function read(pageData: unknown): void {
      const isFirst = !fresh.length
      fetchPage({ data: pageData, isFirst, asker, cacheLimits: isFirst ? PAST_TTL : PAST_CACHE, token }, (reading) => {
        if (!reading.isEnd) return
        const page = reading.status === 'success' ? reading.page : undefined
        if (page && fresh.push(page) < count && page.next) return read(page.next)
        refreshing = undefined
        conclude(reading, page ? fresh : [], isFirst)
      })
    }
    read(data)
  }

  const pager: Pager = {
    confirmed: NOTHING_YET,
    triedAt: 0,
    isBusy: () => !!(loads.length || refreshing || appending),
    load,
    refresh,
    more() {
      if (loads.length || appending || !nextData()) return false
      if (ahead?.page && !refreshing) append('success', ahead.page)
      else if (refreshing) {
        isMoreOwed = true
        set({ more: 'loading' })
      } else
        readNext('app', (appending = createCancelToken()), ({ status, page, isEnd }) =>
          isEnd ? append(status, page) : set({ more: status }),
        )
      return true
    },
    replace(index, page) {
      const pages = [...pager.confirmed.pages]
      pages[index] = page
      const isBusy = pager.isBusy()
      // A page that was being fetched follows the cursor of the one that has been replaced.
      const isCursorGone = index === pages.length - 1 && !refreshing
      if (isCursorGone) supersede()
      const answered = index ? {} : { status: 'success' as const, message: '', error: undefined, cachedAt: undefined }
      set({ ...answered, pages, ...(isCursorGone && { more: null }) })
      if (!isBusy || !pager.isBusy()) goOn()
    },
    cancel() {
      const tokens = loads
      loads = []
      isMoreOwed = false
      supersede()
      for (const token of tokens) token.cancel()
    },
  }
  return pager
}
