import { createCancelToken, linkTokens } from './cancel'
import { defaultClient } from './client'
import { createHost, ignore, quietly } from './host'
import { createUpdate, type Update } from './page-data'
import { createLoad, type Load } from './page-load'
import type { PageInstance } from './platform'
import type { CancelToken, Client, LoadOptions, PageMethods, RequestOptions, RequestState } from './types'

/** What one page or component has under way. */
interface Scope {
  leaving: CancelToken
  loads: Map<string, Load>
  update: Update
}

type Nothing = Record<never, never>

/** Gives a `Page` or `Component` the `db…` methods, and cleans up when it is left. */
export function requestBehavior(client?: Client): WechatMiniprogram.Behavior.Identifier<Nothing, Nothing, PageMethods> {
  const host = createHost()
  const scopes = new WeakMap<PageInstance, Scope>()
  const request = (name: string, data: unknown, options?: RequestOptions) =>
    ((client || defaultClient()).dbRequest as (...args: unknown[]) => Promise<unknown>)(name, data, options)

  function scopeOf(page: PageInstance): Scope {
    if (!scopes.has(page)) {
      const leaving = createCancelToken()
      scopes.set(page, { leaving, loads: new Map(), update: createUpdate(page, () => leaving.cancelled) })
    }
    return scopes.get(page)!
  }

  function withLoad(page: PageInstance, key: string, use: (load: Load) => Promise<void>): Promise<void> {
    const load = scopeOf(page).loads.get(key)
    return load ? use(load) : Promise.resolve()
  }

  const methods = {
    dbCancelToken(this: PageInstance) {
      return scopeOf(this).leaving
    },
    dbRequest(this: PageInstance, name: string, data: unknown, options?: RequestOptions) {
      const { leaving } = scopeOf(this)
      const own = Object.assign({}, options)
      const { onState, cancelToken } = own
      if (own.idempotent !== 'read' && !own.cache) {
        if (typeof onState === 'function') own.onState = (state: RequestState) => leaving.cancelled || onState(state)
        return request(name, data, own)
      }
      // The client itself refuses a token that is none.
      if (cancelToken && !cancelToken.onCancel) return request(name, data, own)
      const token = (own.cancelToken = createCancelToken())
      const unlinks = [linkTokens(cancelToken, token), linkTokens(leaving, token)]
      const unlink = () => unlinks.forEach((undo) => undo())
      const answer: Promise<unknown> = request(name, data, own).then(
        (response) => (unlink(), response),
        (error) => {
          unlink()
          if (leaving.cancelled) answer.catch(ignore)
          throw error
        },
      )
      return answer
    },
    dbLoad(this: PageInstance, key: string, name: string, data: unknown, options?: LoadOptions) {
      const { leaving, loads, update } = scopeOf(this)
      const earlier = loads.get(key)
      if (leaving.cancelled) return Promise.resolve()
      const load = createLoad(
        host,
        (pageData, own) => request(name, pageData, own),
        (changes, rows) => update(key, changes, rows),
        data,
        options || {},
      )
      if (earlier) earlier.end()
      loads.set(key, load)
      return load.first(false)
    },
    dbReload(this: PageInstance, key: string) {
      return withLoad(this, key, (load) => load.first(true)).then(
        () => void quietly(() => wx.stopPullDownRefresh({ fail: ignore })),
      )
    },
    dbLoadMore(this: PageInstance, key: string) {
      return withLoad(this, key, (load) => load.more())
    },
  }

  // A page's own onUnload would override a behavior's, while every behavior's lifetimes run.
  function detached(this: PageInstance): void {
    const { leaving, loads } = scopeOf(this)
    loads.forEach((load) => load.end())
    loads.clear()
    leaving.cancel()
  }

  return Behavior({ methods, lifetimes: { detached } }) as never
}
