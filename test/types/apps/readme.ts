import { createClient, requestBehavior, singleFlight, type Client } from 'wx-db-service'

Page({
  behaviors: [requestBehavior()],
  buy: singleFlight(async function () {
    await this.dbRequest('createOrder', { item: 'coffee' }, { idempotent: 'token', lock: 'checkout' })
    this.setData({ isDone: true })
  }),
})

Component({
  methods: {
    pick: singleFlight(async function (event: WechatMiniprogram.TouchEvent) {
      this.triggerEvent('pick', event.detail)
    }),
  },
})

export const clients: Client[] = [createClient(), createClient({ unwrap: (result) => result.data })]
