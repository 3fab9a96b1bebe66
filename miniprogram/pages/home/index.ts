import { requestBehavior } from '../../db-service/index'
import { CITY } from '../../shop'

Page({
  behaviors: [requestBehavior()],
  data: { city: CITY },

  // The cached shop paints first. An order names this function in `invalidates`, so the stock follows by itself.
  onLoad() {
    void this.dbLoad('home', 'getHomeData', { city: this.data.city }, { cache: true })
  },

  onPullDownRefresh() {
    this.reload()
  },

  reload() {
    void this.dbReload('home')
  },

  buy(event: WechatMiniprogram.TouchEvent) {
    void wx.navigateTo({ url: `/pages/order/index?id=${event.currentTarget.dataset.id}` })
  },
})
