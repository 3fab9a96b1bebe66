const { dbRequest, requestBehavior } = require('wx-db-service')

Component({
  behaviors: [requestBehavior()],
  methods: {
    async onLoad() {
      await this.dbLoad('home', 'getHome', { city: '上海' }, { cache: true })
      const { result } = await dbRequest('createOrder', { item: '茶' }, { idempotent: 'token' })
      this.setData({ orderId: result.order.id })
      // @ts-expect-error -- an editor still catches a misspelt option
      await dbRequest('createOrder', {}, { idempotant: true })
    },
  },
})
