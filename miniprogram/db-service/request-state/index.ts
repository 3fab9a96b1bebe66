/** `<request-state>` draws a load's state around its slot. It is copied into the package as it is, so it imports no code. */
export {}

const MINUTE = 60_000
const HOUR = 60 * MINUTE
const DAY = 24 * HOUR

function describeAge(ms: number): string {
  if (ms < MINUTE) return '1 分钟内更新'
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} 分钟前更新`
  if (ms < DAY) return `${Math.floor(ms / HOUR)} 小时前更新`
  return `${Math.floor(ms / DAY)} 天前更新`
}

const timers = new WeakMap<object, ReturnType<typeof setTimeout>>()

function stopTimer(component: object): void {
  const timer = timers.get(component)
  if (timer !== undefined) clearTimeout(timer)
}

Component({
  options: { multipleSlots: true },
  // Untyped, because the page's key is unset until its first load and an Object property warns about that.
  properties: { state: { type: null, value: null } },
  // The template reads the rest straight from `state`, so no result passes through this component's setData.
  data: { age: '' },

  observers: {
    // An observer of a single field throws while `state` is null.
    'state.**'() {
      this.updateAge()
    },
  },

  lifetimes: {
    detached() {
      stopTimer(this)
    },
  },

  methods: {
    updateAge() {
      const { status, cachedAt } = (this.data.state ?? {}) as { status?: string; cachedAt?: number | null }
      const shown = typeof cachedAt === 'number' && status !== 'loading' && status !== 'success'
      const age = shown ? describeAge(Date.now() - cachedAt) : ''
      if (age !== this.data.age) this.setData({ age })
      stopTimer(this)
      if (shown)
        timers.set(
          this,
          setTimeout(() => this.updateAge(), MINUTE),
        )
    },

    onRetry() {
      this.triggerEvent('retry')
    },

    onMore() {
      this.triggerEvent('more')
    },
  },
})
