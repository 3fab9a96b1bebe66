import { createCancelToken, linkTokens } from './cancel'
import { refuse } from './errors'
import { ignore, safely, type Host } from './host'
import type { CacheOptions, CancelToken, DbError, LoadOptions, LoadState, RequestOptions, RequestState } from './types'

/** A read that one key of a page's data follows. None of its promises rejects. */
export interface Load {
  first(isReload: boolean): Promise<void>
  more(): Promise<void>
  /** Discards what is in flight, for good. */
  end(): void
}

export function createLoad(
  host: Host,
  request: (data: unknown, options: RequestOptions) => Promise<unknown>,
  update: (changes: Partial<LoadState>, rows?: readonly unknown[]) => Promise<void>,
  data: unknown,
  options: LoadOptions,
): Load {
  const { paging, cache, onState, idempotent } = options
  /** Cancels the page in flight. There is one at most. */
  let flying: CancelToken | undefined
  let loaded: Promise<void>
  let nextData: unknown
  /** When the first page was cached, if it came from the cache. */
  let firstCachedAt: number | undefined
  let hasContent = false
  let needsFirst = false

  const onNetwork = (resumed: boolean) => void (resumed && (needsFirst ? load.first(true) : load.more()))

  function fetch(
    pageData: unknown,
    limits: CacheOptions,
    show: (state: RequestState) => void,
    fail: (error: DbError) => void,
  ): Promise<void> {
    if (flying) flying.cancel()
    if (!needsFirst) host.unwatch(onNetwork)
    const token = (flying = createCancelToken())
    let unlink = ignore
    const own: LoadOptions = Object.assign({}, options, {
      idempotent: 'read' as const,
      cancelToken: token,
      cache: cache && Object.assign({}, cache, limits),
      onState(state: RequestState) {
        if (state.status !== 'error') show(state)
        if (onState) onState(state)
      },
    })
    delete own.paging

    const finish = (error?: DbError) => {
      unlink()
      if (flying !== token) return
      flying = undefined
      if (error) {
        // Nobody sees a rejection here, and these are the developer's to fix.
        if (/INVALID|CONFIG|FUNCTION_ERROR|UNKNOWN/.test(error.code)) console.warn(error)
        if (!token.cancelled) host.watch(onNetwork)
        fail(error)
      }
      return update({})
    }
    return (loaded = new Promise((resolve) => {
      if (idempotent != null && idempotent !== 'read') refuse('dbLoad is for reads')
      unlink = linkTokens(options.cancelToken, token)
      request(pageData, own).then(
        () => resolve(finish()),
        (error: DbError) => resolve(finish(error)),
      )
    }).then(undefined, finish) as Promise<void>)
  }

  /** Takes a page's rows, and notes what follows it. */
  function turnPage(result: unknown, pageData: unknown): unknown[] {
    nextData = safely((page) => paging!.next(page, pageData), result)
    return Array.from(safely((page) => paging!.items(page), result) || [])
  }

  function showFirst(result: unknown, cachedAt?: number): void {
    hasContent = result !== undefined
    firstCachedAt = cachedAt
    nextData = undefined
    void update({ result: hasContent ? result : null, cachedAt: cachedAt || null })
    if (paging) void update({ items: hasContent ? turnPage(result, data) : [], hasMore: !!nextData })
  }

  const load: Load = {
    first(isReload) {
      needsFirst = false
      if (!isReload) showFirst(undefined)
      if (paging) void update({ more: null })
      return fetch(
        data,
        isReload ? { ttl: 0 } : {},
        ({ status, result, attempt, message, cachedAt }) => {
          needsFirst = status === 'stale'
          if (needsFirst) host.watch(onNetwork)
          // While a reload waits, the page keeps what it shows.
          if (!hasContent || status === 'success' || needsFirst) showFirst(result, cachedAt)
          void update({ status, attempt, message })
        },
        ({ code, retryable, attempts, userMessage }) => {
          needsFirst = true
          if (!retryable && code !== 'CIRCUIT_OPEN') showFirst(undefined)
          void update({ status: 'error', attempt: attempts, message: userMessage })
        },
      )
    },
    more() {
      if (flying || !nextData) return loaded
      const pageData = nextData
      // Only a page that was cached after the first one can belong with it.
      const maxAge = firstCachedAt ? host.now() - firstCachedAt + 1 : 0
      return fetch(
        pageData,
        { maxAge },
        ({ status, result }) => {
          const rows = status === 'success' || status === 'stale' ? turnPage(result, pageData) : []
          void update({ more: status, hasMore: !!nextData }, rows)
        },
        () => void update({ more: 'error' }),
      )
    },
    end() {
      const token = flying
      flying = nextData = undefined
      if (token) token.cancel()
      host.unwatch(onNetwork)
    },
  }
  return load
}
