const { requestBehavior, singleFlight } = require('wx-db-service')

Page({
  behaviors: [requestBehavior()],
  onLoad() {
    this.dbLoad('orders', 'countOrders', {}, { cache: true })
  },
  buy: singleFlight(async function () {
    await this.dbRequest('placeOrder', { item: '咖啡' }, { idempotent: 'token' })
    await this.dbReload('orders')
  }),
})
