import Toast from '@vant/weapp/toast/toast'
import { myOrders, placeOrder } from '/orders'

Page({
  data: { note: '', orders: [] },
  async buy() {
    await placeOrder({ item: '拿铁', note: this.data.note })
    this.setData({ orders: await myOrders() })
    Toast.success('已下单')
  },
})
