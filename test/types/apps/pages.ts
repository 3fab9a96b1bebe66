import { expectTypeOf } from 'expect-type'
import { requestBehavior, singleFlight, type LoadState, type PageMethods, type ResultOf } from 'wx-db-service'

declare module 'wx-db-service' {
  interface CloudFunctions {
    getArticles(data: { words: string; after?: string }): { rows: { title: string }[]; last?: string }
  }
}

// WeChat's typings carry a behavior's methods into Component({}), but not into Page({}).
declare global {
  // eslint-disable-next-line @typescript-eslint/no-namespace
  namespace WechatMiniprogram.Page {
    // eslint-disable-next-line @typescript-eslint/no-empty-object-type
    interface InstanceProperties extends PageMethods {}
  }
}

Page({
  behaviors: [requestBehavior()],
  data: { list: null as LoadState<ResultOf<'getArticles'>> | null },
  async onLoad() {
    await this.dbLoad('list', 'getArticles', { words: '' }, { cache: true })
    expectTypeOf(this.data.list!.result!.last).toEqualTypeOf<string | undefined>()
    // @ts-expect-error -- no such function
    await this.dbLoad('list', 'getArticle', { words: '' })
  },
})

Component({
  behaviors: [requestBehavior()],
  methods: {
    async onLoad() {
      await this.dbLoad(
        'list',
        'getArticles',
        { words: '' },
        { paging: { items: ({ rows }) => rows, next: ({ last }, data) => (last ? { ...data, after: last } : null) } },
      )
      await this.dbLoad(
        'list',
        'getArticles',
        { words: '' },
        {
          paging: { items: ({ rows }) => rows, next: () => null },
          optimistic: (rows) => expectTypeOf(rows[0]!.title).toBeString(),
        },
      )
      await this.dbLoad(
        'count',
        'getArticles',
        { words: '' },
        { select: ({ rows }) => rows.length, optimistic: (count) => count + 1 },
      )
      const { result } = await this.dbRequest('getArticles', { words: '' }, { cancelToken: this.dbCancelToken() })
      expectTypeOf(result.rows).toEqualTypeOf<{ title: string }[]>()
      // @ts-expect-error -- the data is required
      await this.dbLoad('list', 'getArticles')
      // @ts-expect-error -- a load is a read
      await this.dbLoad('list', 'getArticles', { words: '' }, { idempotent: 'token' })
      const paging = { items: () => [], next: () => ({ page: 2 }) }
      // @ts-expect-error -- the next page's data is checked too
      await this.dbLoad('list', 'getArticles', { words: '' }, { paging })
    },
    more: singleFlight(function (this: PageMethods) {
      return this.dbLoadMore('list')
    }),
  },
})
