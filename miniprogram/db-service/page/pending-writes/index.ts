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

/** A long queue is summed up, so that it neither buries an order nor fills each `setData`. */
const MAX_QUEUED_ROWS = 10

type Tap = WechatMiniprogram.BaseEvent<WechatMiniprogram.IAnyObject, { id: string }>

/** Data and results stay out of `setData`. */
function toRow({ id, name, status, error }: PendingWrite) {
  const hasReason = error?.code === 'BUSINESS' || error?.code === 'CONFLICT'
  const reason = hasReason && !error.userMessage.includes(WORDS[status]) ? error.userMessage : ''
  const isDismissible = status !== 'queued' && status !== 'sending'
  return { id, name, status, words: WORDS[status], hint: reason || HINTS[status] || '', isDismissible }
}

function toData(writes: PendingWrite[]) {
  let queued = 0
  const rows = writes.filter(({ status }) => status !== 'queued' || ++queued <= MAX_QUEUED_ROWS).map(toRow)
  return { rows, more: writes.length - rows.length }
}

const stops = new WeakMap<object, () => void>()

Component({
  properties: { labels: { type: Object, value: {} } },
  data: toData([]),

  lifetimes: {
    attached() {
      stops.set(
        this,
        watchWrites((writes) => this.setData(toData(writes))),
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
