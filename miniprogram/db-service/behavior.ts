import { createCancelToken } from './cancel'
import { defaultClient, type InnerRequest } from './client'
import { createHost } from './host'
import { createUpdate, type Update } from './page-data'
import { PAST_TTL, createLoad, type Load } from './page-load'
import type { PageInstance } from './platform'
import type { CancelToken, Client, LoadOptions, PageMethods } from './types'
import { ignore, merge, quietly } from './util'

/** What one page or component has under way. */
type Scope = [leaving: CancelToken, loads: Map<string, Load>, update: Update]

type Nothing = Record<never, never>

// eslint-disable-next-line @typescript-eslint/ban-ts-comment -- it is for the published types, where it is no error
/**
 * Gives a `Page` or `Component` the `db…` methods, and cleans up when it is left.
 * @ts-ignore Apps with older typings, or none, lack the return type. */
export function requestBehavior(client?: Client): WechatMiniprogram.Behavior.Identifier<Nothing, Nothing, PageMethods> {
  const host = createHost()
  const scopes = new WeakMap<PageInstance, Scope>()
  const request: InnerRequest = (...args) => ((client || defaultClient()).dbRequest as InnerRequest)(...args)

  function scopeOf(page: PageInstance): Scope {
    const leaving = createCancelToken()
    if (!scopes.has(page)) scopes.set(page, [leaving, new Map(), createUpdate(page, leaving)])
    return scopes.get(page)!
  }

  const methods = {
    dbCancelToken(this: PageInstance) {
      return scopeOf(this)[0]
    },
    dbRequest(this: PageInstance, name: string, data: unknown, options: unknown) {
      return request(name, data, options, { leaving: scopeOf(this)[0] })
    },
    async dbLoad(this: PageInstance, key: string, name: string, data: unknown, options?: LoadOptions) {
      const [leaving, loads, update] = scopeOf(this)
      if (leaving.cancelled) return
      if (loads.has(key)) loads.get(key)!.end()
      const load = createLoad(
        host,
        (pageData, origin) => request(name, pageData, options, origin),
        (changes, rows) => update(key, changes, rows),
        data,
        merge(options!).paging,
      )
      loads.set(key, load)
      await load.first()
    },
    async dbReload(this: PageInstance, key: string) {
      const load = scopeOf(this)[1].get(key)
      await (load && load.first(PAST_TTL))
      quietly(() => wx.stopPullDownRefresh({ fail: ignore }))
    },
    async dbLoadMore(this: PageInstance, key: string) {
      const load = scopeOf(this)[1].get(key)
      await (load && load.further())
    },
  }

  // A page's own onUnload would override a behavior's, while every behavior's lifetimes run.
  const lifetimes = {
    detached(this: PageInstance) {
      const [leaving, loads] = scopeOf(this)
      leaving.cancel()
      loads.forEach((load) => load.end())
      loads.clear()
    },
  }

  return Behavior({ methods, lifetimes }) as never
}
