/** Your cloud environment's id, such as 'shop-1a2b3c'. DevTools shows it under 云开发 → 设置. */
const ENV = ''

App({
  onLaunch() {
    wx.cloud.init({ env: ENV })
  },
})
