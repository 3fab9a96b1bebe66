import { dbEnqueue, requestBehavior, type DataOf, type DbError, type PendingWrite } from '../../db-service/index'
import { MAX_KEYWORD_LENGTH } from '../../shop'

type Saving = DataOf<'saveArticle'>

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
            prefetch: true,
          },
          // Setting a value is harmless twice, as toggling would not be: the answer may hold this write already.
          optimistic(articles, write) {
            if (write.name !== 'saveArticle') return
            const { articleId, saved } = write.data as Saving
            for (const article of articles) if (article._id === articleId) article.saved = saved
          },
        },
      )
    },

    // The queue keeps it through a relaunch, and sends it when it can. It rejects only if the phone cannot store it.
    save({ currentTarget }: WechatMiniprogram.TouchEvent) {
      const { articleId, saved } = currentTarget.dataset as Saving
      dbEnqueue('saveArticle', { articleId, saved }, { invalidates: ['getArticles'] }).catch((error: DbError) =>
        wx.showToast({ icon: 'none', title: error.userMessage }),
      )
    },

    openWrite({ detail }: WechatMiniprogram.CustomEvent<PendingWrite>) {
      if (detail.name === 'createOrder') void wx.switchTab({ url: '/pages/orders/index' })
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
