import { requestBehavior } from '../../db-service/index'
import { MAX_KEYWORD_LENGTH } from '../../shop'

/** Each search is a billed call, so it waits this many ms for a pause in the typing. */
const TYPING_PAUSE = 250
// A tab has one instance, so its timer can live here.
let typing = 0

// A page may be built with Component({}) too. The behavior is the same.
Component({
  behaviors: [requestBehavior()],
  data: { maxLength: MAX_KEYWORD_LENGTH },

  methods: {
    onLoad() {
      this.search('')
    },

    onUnload() {
      clearTimeout(typing)
    },

    onInput({ detail }: WechatMiniprogram.Input) {
      clearTimeout(typing)
      typing = setTimeout(() => this.search(detail.value.trim()), TYPING_PAUSE)
    },

    // The latest call for a key wins, so a slow earlier search never replaces this one.
    search(keyword: string) {
      void this.dbLoad(
        'list',
        'getArticles',
        { keyword },
        {
          cache: true,
          paging: {
            items: (page) => page.rows,
            next: (page, data) => page.next && { ...data, after: page.next },
          },
        },
      )
    },

    onReachBottom() {
      this.loadMore()
    },

    onPullDownRefresh() {
      this.reload()
    },

    loadMore() {
      void this.dbLoadMore('list')
    },

    reload() {
      void this.dbReload('list')
    },
  },
})
