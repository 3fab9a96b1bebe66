/** The confirmed pages of one load, and the reads that change them. */
import { isRefusal, mustBeShown } from '../errors/classify'
import type { DbError } from '../errors/db-error'
import { isPassing } from '../errors/failure'
import type { Host } from '../host/host'
import type { CacheOptions, Status } from '../request/types'
import { createCancelToken, type CancelToken } from '../values/cancel-token'
import type { Asker, FetchPage, Reading } from './fetch'
import { isSetByApp, nextOf, type Page } from './page'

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
  /** The moment at which the read that met `error` began. */
  triedAt?: number
  cachedAt?: number
  /** The status of the latest further page. */
  more: Status | null
}

export interface Pager {
  /** Replaced, never changed. */
  confirmed(): Confirmed
  /** Whether a read is out that the page waits for, which a prefetch is not. */
  isBusy(): boolean
  /** Reads the first page, and goes back to it alone. */
  load(asker: Asker): void
  /** Reads every page shown again, and swaps them in together. */
  refresh(asker: Asker): void
  /** Returns false if there is nothing to append, or a page is loading. */
  more(asker: Asker): boolean
  /** Takes an answer that came by another way, in place of the page at `index`. */
  replace(index: number, page: Page): void
  /** The prefetched page may be out of date. */
  dropAhead(): void
  cancel(): void
  /** Drops every page. */
  clear(message: string): void
}

export interface PagerEvents {
  onChange(): void
  /** A read that began at this moment has ended, with an answer or a failure, and so has every earlier one. */
  onEnd(startedAt: number): void
}

/** A read that is out. One that is `ahead` stays, with its page, until that is wanted. */
interface Job {
  kind: 'load' | 'refresh' | 'more' | 'ahead'
  asker: Asker
  startedAt: number
  token: CancelToken
  page?: Page
}

const NOTHING_YET: Confirmed = { pages: [], status: 'loading', attempt: 1, message: '', more: null }

const statusOf = ({ status, attempt, message, error }: Reading) => ({ status, attempt, message, error })

const answered = (pages: readonly Page[]): Partial<Confirmed> => ({
  pages,
  status: 'success',
  message: '',
  error: undefined,
  cachedAt: pages[0]!.cachedAt,
})

/** The pages to show after a read from the top that failed. Without a refusal, what is shown beats what is cached. */
function pagesAfterFailure(shown: readonly Page[], { error, page }: Reading): readonly Page[] {
  if (mustBeShown(error!) && error!.code !== 'CANCELLED') return []
  return page && !shown.length ? [page] : shown
}

/** Whether `setCache`, or another page's read, has had a later word than the read that brought `first`. */
const isOvertaken = (shown: readonly Page[], first: Page) =>
  shown.some(({ stamp }, index) => (!index || isSetByApp(stamp)) && stamp.rank > first.stamp.rank)

export function createPager(
  host: Host,
  fetchPage: FetchPage,
  data: unknown,
  prefetches: boolean,
  events: PagerEvents,
): Pager {
  let confirmed = NOTHING_YET
  /** Oldest first. */
  let jobs: Job[] = []

  const jobOf = (...kinds: Job['kind'][]) => jobs.find(({ kind }) => kinds.includes(kind))
  const isBusy = () => !!jobOf('load', 'refresh', 'more')

  function set(changes: Partial<Confirmed>): void {
    confirmed = { ...confirmed, ...changes }
    events.onChange()
  }

  function begin(kind: Job['kind'], asker: Asker): Job {
    const job = { kind, asker, startedAt: host.moment(), token: createCancelToken() }
    jobs = [...jobs, job]
    return job
  }

  function cancel(isUnwanted: (job: Job) => boolean): void {
    const unwanted = jobs.filter(isUnwanted)
    jobs = jobs.filter((job) => !unwanted.includes(job))
    for (const { token } of unwanted) token.cancel()
  }

  /** Ends a job with its outcome, which outdates every earlier job, and makes the read that follows from it, if any. */
  function finish(job: Job, changes: Partial<Confirmed>, isMoreOwed = false): void {
    jobs = jobs.filter((other) => other !== job)
    // Before the cancellations, whose events run the app's code, which may clear the pages.
    set(changes)
    cancel((other) => other.startedAt < job.startedAt)
    const { pages, status, more } = confirmed
    const isFailed = status === 'error' || more === 'error'
    const isEmpty = pages.length <= MAX_EMPTY_PAGES && pages.every(({ rows }) => !rows.length)
    if ((isMoreOwed || (isEmpty && !isFailed)) && readMore(isMoreOwed ? 'app' : job.asker)) return
    if (prefetches && status === 'success' && !isFailed && nextOf(pages) && !jobs.length) prefetch()
    events.onEnd(job.startedAt)
  }

  /** Ends a read from the top. `fresh` is what it has brought, and `last` how its last page went. */
  function conclude(job: Job, fresh: Page[], last: Reading): void {
    const { pages: shown, more } = confirmed
    const { error, page } = last
    // A list that has shrunk may refuse a page that is no longer there.
    const isCutShort = !!error && fresh.length > 0 && isRefusal(error)
    const isMoreOwed = job.kind === 'refresh' && more === 'loading'
    if (error && !isCutShort) {
      const pages = fresh.length ? shown : pagesAfterFailure(shown, last)
      const { cachedAt } = page ?? pages[0] ?? {}
      return finish(job, { ...statusOf(last), triedAt: job.startedAt, pages, cachedAt, more: null }, isMoreOwed)
    }
    const pages = isOvertaken(shown, fresh[0]!) ? shown : fresh
    finish(job, { ...answered(pages), attempt: last.attempt, more: isCutShort ? 'error' : null }, isMoreOwed)
  }

  function load(asker: Asker): void {
    const job = begin('load', asker)
    const cacheLimits = asker === 'app' ? undefined : PAST_TTL
    fetchPage({ ...job, data, isFirst: true, cacheLimits }, (reading) => {
      const { page, error, isEnd } = reading
      const isLatest = job === jobs[jobs.length - 1]
      // A later load is still trying, so this one's trouble is not the last word.
      if (!isLatest && error && isPassing(error)) jobs = jobs.filter((other) => other !== job)
      else if (isEnd) conclude(job, error ? [] : [page!], reading)
      else if (isLatest) {
        const painted = page && !confirmed.pages.length && { pages: [page], cachedAt: page.cachedAt }
        set({ ...statusOf(reading), ...painted, more: null })
      }
    })
    // Earlier loads go on, or a page that reloads faster than answers come would never show one. The rest are
    // cancelled only now, so that this read can take over a refresh's flight.
    cancel((other) => other.kind !== 'load' && other.startedAt < job.startedAt)
  }

  function refresh(asker: Asker): void {
    const count = confirmed.pages.length
    if (!count) return load(asker)
    const job = begin('refresh', asker)
    const fresh: Page[] = []

    function read(pageData: unknown): void {
      const isFirst = !fresh.length
      fetchPage({ ...job, data: pageData, isFirst, cacheLimits: isFirst ? PAST_TTL : PAST_CACHE }, (reading) => {
        if (!reading.isEnd) return
        if (!reading.error) fresh.push(reading.page!)
        if (!reading.error && fresh.length < count && nextOf(fresh)) read(nextOf(fresh))
        else conclude(job, fresh, reading)
      })
    }
    read(data)
  }

  function readNext(job: Job, onReading: (reading: Reading) => void): void {
    const { pages } = confirmed
    const { cachedAt } = pages[0]!
    // Only a page that was cached after the first one can belong with it.
    const cacheLimits = cachedAt === undefined ? PAST_CACHE : { maxAge: host.now() - cachedAt + 1 }
    fetchPage({ ...job, data: nextOf(pages), isFirst: false, cacheLimits }, onReading)
  }

  function prefetch(): void {
    const job = begin('ahead', 'library')
    readNext(job, ({ status, page }) => {
      if (status === 'success') job.page = page
    })
  }

  function readMore(asker: Asker): boolean {
    if (jobOf('load', 'more') || !nextOf(confirmed.pages)) return false
    // The cursor is about to change, so the page is read once the refresh has ended.
    if (jobOf('refresh')) return (set({ more: 'loading' }), true)

    const ready = jobOf('ahead')?.page
    const job = begin('more', asker)
    const append = (more: Status, page?: Page) =>
      finish(job, { more, pages: page ? [...confirmed.pages, page] : confirmed.pages })
    if (ready) append('success', ready)
    else readNext(job, ({ status, page, isEnd }) => (isEnd ? append(status, page) : set({ more: status })))
    return true
  }

  function replace(index: number, page: Page): void {
    const pages = [...confirmed.pages]
    pages[index] = page
    const changes = index ? { pages } : answered(pages)
    if (jobOf('load', 'refresh')) return set(changes)
    // It counts as a load that has just ended. A further page that is out is asked for again, since its cursor may be gone.
    finish(begin('load', 'library'), { ...changes, more: null }, !!jobOf('more'))
  }

  return {
    confirmed: () => confirmed,
    isBusy,
    load,
    refresh,
    more: readMore,
    replace,
    dropAhead: () => cancel(({ kind }) => kind === 'ahead'),
    cancel: () => cancel(() => true),
    clear(message) {
      confirmed = NOTHING_YET
      set({ message })
    },
  }
}
