import type { Origin, Paint } from './call'
import { createCancelToken } from './cancel'
import type { Host } from './host'
import type { CacheOptions, LoadState, Paging } from './types'
import { ignore, merge, safely } from './util'

/** A read that one key of a page's data follows. None of its promises rejects. */
export interface Load {
  /** Loads the first page. `limits` is given for a reload. */
  first(limits?: CacheOptions): Promise<void>
  further(): Promise<void>
  /** Discards the page in flight, and stops waiting for the network. */
  end(): void
}

export const PAST_TTL: CacheOptions = { ttl: 0 }

export function createLoad(
  host: Host,
  request: (data: unknown, origin: Origin) => Promise<unknown>,
  update: (changes: Partial<LoadState>, rows?: readonly unknown[]) => Promise<void>,
  data: unknown,
  paging?: Paging,
): Load {
  let token = createCancelToken()
  let isLoading: boolean
  let loaded: Promise<void>
  let nextData: unknown
  /** When the first page was cached, if it came from the cache. */
  let firstCachedAt: number | undefined
  let shownScope: string
  let hasContent: boolean
  let needsFirst: boolean

  const onNetwork = (resumed: boolean): unknown => resumed && (needsFirst ? first(PAST_TTL) : further())
  const flushed = () => update({})

  function end(): void {
    token.cancel()
    host.unwatch(onNetwork)
  }

  function fetch(pageData: unknown, cacheLimits: CacheOptions | undefined, draw: Paint): Promise<void> {
    end()
    const leaving = (token = createCancelToken())
    const paint: Paint = (state, error, scope) => {
      if (leaving.cancelled) return
      // One account's rows are neither kept for another nor joined by another's.
      if (shownScope !== (shownScope = scope) && hasContent) {
        hasContent = false
        return void first()
      }
      isLoading = !error && state.status !== 'success'
      draw(state, error, scope)
      // Nobody sees a rejection here, so the developer is told.
      if (error && !error.retryable) console.warn(error)
      if (needsFirst || state.status === 'error') host.watch(onNetwork)
    }
    return (loaded = request(pageData, { leaving, paint, cacheLimits }).then(flushed, flushed))
  }

  /** Takes a page's rows, and notes what follows it. */
  const turnPage = (result: unknown, pageData: unknown) =>
    safely(() => {
      const rows = paging!.items(result) || []
      // Throws unless it is a list.
      rows.forEach(ignore)
      nextData = paging!.next(result, merge(pageData))
      return rows as unknown[]
    }) || []

  function first(limits?: CacheOptions): Promise<void> {
    return fetch(data, limits, ({ status, result, attempt, message, cachedAt }, error) => {
      needsFirst = !!error
      // While a reload waits, and when it fails for a passing reason, the page keeps what it shows.
      const isPassing = isLoading || (status === 'error' && (error!.retryable || error!.code === 'CIRCUIT_OPEN'))
      if (!hasContent || !isPassing) {
        hasContent = result !== undefined
        firstCachedAt = cachedAt
        nextData = undefined
        const items = paging && hasContent ? turnPage(result, data) : []
        // The rows go to `items`, so `result` leaves them out.
        const rest = JSON.stringify(result, paging && ((_key, value: unknown) => (value === items ? [] : value)))
        void update({ result: JSON.parse(rest || 'null'), cachedAt: cachedAt || null })
        if (paging) void update({ items, hasMore: !!nextData })
      }
      void update(merge({ status, attempt, message }, paging && { more: null }))
    })
  }

  function further(): Promise<void> {
    const pageData = nextData
    if (isLoading || !pageData) return loaded
    // Only a page that was cached after the first one can belong with it.
    return fetch(pageData, { maxAge: host.time() - firstCachedAt! + 1 || 0 }, ({ status, result }) => {
      const rows = isLoading || status === 'error' ? [] : turnPage(result, pageData)
      void update({ more: status, hasMore: !!nextData }, rows)
    })
  }

  return { first, further, end }
}
