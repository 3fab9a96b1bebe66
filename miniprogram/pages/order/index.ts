import { requestBehavior, singleFlight, type DbError } from '../../db-service/index'
import { CITY, MAX_QUANTITY, type Goods, type Order } from '../../shop'

interface Progress {
  phase: 'editing' | 'sending' | 'unknown' | 'done' | 'conflict'
  note: string
  order: Order | null
}

const EDITING: Progress = { phase: 'editing', note: '', order: null }
/** For this long, in ms, the home page's answer is good enough. createOrder checks the stock and the price anyway. */
const FRESH_FOR = 60_000
const PARTING_WORDS: Partial<Record<Progress['phase'], string>> = {
  done: '下单成功',
  conflict: '上一笔订单已提交成功',
  unknown: '订单结果待确认，请到「订单」查看',
}

function placed(order: Order, replayed: boolean): Progress {
  return { phase: 'done', order, note: replayed ? '这笔订单此前已提交成功，没有重复下单' : '我们会尽快为你发货' }
}

/** Only `not-applied` may be shown as a failure. */
function failed(error: DbError): Progress {
  if (error.code === 'CONFLICT')
    return { phase: 'conflict', order: error.result as Order, note: '本次没有再下单，请先核对' }
  if (error.outcome === 'not-applied') return { ...EDITING, note: error.userMessage }
  return { phase: 'unknown', order: null, note: '订单可能已经提交。请点「确认订单结果」，不会重复下单。' }
}

Page({
  behaviors: [requestBehavior()],
  data: {
    ...EDITING,
    goods: null as Goods | null,
    quantity: 1,
    buttonText: { editing: '提交订单', sending: '正在提交', unknown: '确认订单结果' },
  },

  onLoad({ id }) {
    void this.dbLoad(
      'home',
      'getHomeData',
      { city: CITY },
      {
        cache: { ttl: FRESH_FOR },
        onState: ({ result }) => result && this.setData({ goods: result.goods.find(({ _id }) => _id === id) ?? null }),
      },
    )
  },

  reload() {
    void this.dbReload('home')
  },

  step(event: WechatMiniprogram.TouchEvent) {
    const quantity = this.data.quantity + Number(event.currentTarget.dataset.by)
    if (this.data.phase === 'editing' && quantity >= 1 && quantity <= MAX_QUANTITY) this.setData({ quantity, note: '' })
  },

  // A disabled button takes a moment to reach the screen. singleFlight drops the taps in between.
  submit: singleFlight(function (this: { place(): Promise<void> }) {
    return this.place()
  }),

  async place() {
    const { goods, quantity, order } = this.data
    if (!goods || order) return
    this.setData({ phase: 'sending', note: '' })
    const progress = await this.dbRequest(
      'createOrder',
      { goodsId: goods._id, quantity },
      {
        idempotent: 'token',
        lock: 'checkout',
        invalidates: ['getHomeData', 'getMyOrders'],
        onState: ({ status, message }) => {
          if (status === 'retrying' || status === 'offline') this.setData({ note: message })
        },
      },
    ).then(({ result, replayed }) => placed(result, replayed), failed)

    // A write outlives its page, and the buyer must still hear how it ended.
    if (!this.dbCancelToken().cancelled) this.setData(progress)
    else void wx.showToast({ icon: 'none', title: PARTING_WORDS[progress.phase] ?? progress.note })
  },

  startAgain() {
    this.setData(EDITING)
  },

  showOrders() {
    void wx.switchTab({ url: '/pages/orders/index' })
  },
})
