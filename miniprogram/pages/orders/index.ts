import { requestBehavior } from '../../db-service/index'

Page({
  behaviors: [requestBehavior()],

  onShow() {
    void this.dbLoad(
      'orders',
      'getMyOrders',
      {},
      {
        cache: true,
        paging: { items: (page) => page.rows, next: (page) => page.next && { after: page.next } },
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
    void this.dbLoadMore('orders')
  },

  reload() {
    void this.dbReload('orders')
  },

  browse() {
    void wx.switchTab({ url: '/pages/home/index' })
  },
})
