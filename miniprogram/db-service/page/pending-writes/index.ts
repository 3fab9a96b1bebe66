/** `<pending-writes>` shows what has become of each pending write. Like an app, it uses only the public functions. */
import { dismissWrite, pendingWrites, watchWrites, type PendingWrite, type WriteStatus } from '../../index'

const WORDS: Record<WriteStatus, string> = {
  queued: '等待发送',
  sending: '正在提交',
  unknown: '结果尚未确认',
  applied: '已提交成功',
  'not-applied': '没有提交成功',
}
const HINTS: Partial<Record<WriteStatus, string>> = { queued: '联网后会自动提交', unknown: '请勿重复提交' }

type Tap = WechatMiniprogram.BaseEvent<WechatMiniprogram.IAnyObject, { id: string }>

/** Data and results stay out of `setData`. */
function toRow({ id, name, status, error }: PendingWrite) {
  const reason = error?.code === 'BUSINESS' && !error.userMessage.includes(WORDS[status]) ? error.userMessage : ''
  const isDismissible = status !== 'queued' && status !== 'sending'
  return { id, name, status, words: WORDS[status], hint: reason || HINTS[status] || '', isDismissible }
}

const stops = new WeakMap<object, () => void>()

Component({
  properties: { labels: { type: Object, value: {} } },
  data: { rows: [] as ReturnType<typeof toRow>[] },

  lifetimes: {
    attached() {
      stops.set(
        this,
        watchWrites((writes) => this.setData({ rows: writes.map(toRow) })),
      )
    },
    detached() {
      stops.get(this)?.()
    },
  },

  methods: {
    onOpen({ currentTarget }: Tap) {
      const write = pendingWrites().find(({ id }) => id === currentTarget.dataset.id)
      if (write) this.triggerEvent('open', write)
    },
    onDismiss({ currentTarget }: Tap) {
      dismissWrite(currentTarget.dataset.id)
    },
  },
})
