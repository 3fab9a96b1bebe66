App({
  onLaunch() {
    // With several environments, name yours: wx.cloud.init({ env: 'shop-1a2b3c' })
    wx.cloud.init()
  },
})
