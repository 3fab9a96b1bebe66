import { ignore, quietly } from './host'

/** What fits under the spinner. */
const MAX_TITLE = 7

/** One call's share of the loading indicator. */
export interface Indicator {
  /** `isRoutine` is false when the text says that something is wrong. */
  show(message: string, isRoutine: boolean): void
  /** `failure` is shown as a toast, unless it is empty. */
  end(failure: string): void
}

// The app has a single slot for loading and toast, so this state is not a client's.
const titles = new Map<Indicator, [title: string, isRoutine: boolean]>()
let shown = ''
let toast = ''

function draw(): void {
  const all = [...titles.values()]
  const [title] = all.find(([, isRoutine]) => !isRoutine) || all[0] || ['']
  const failure = title ? '' : toast
  // On phones hideLoading also closes a toast, so the toast waits until the last call has hidden the loading.
  quietly(() => {
    if (title !== shown)
      void (title ? wx.showLoading({ title, fail: ignore }) : wx.hideLoading({ noConflict: true, fail: ignore }))
    if (failure) void wx.showToast({ title: failure, icon: 'none', duration: 3000, fail: ignore })
  })
  shown = title
  if (failure) toast = ''
}

export function createIndicator(text: string | true): Indicator {
  const indicator: Indicator = {
    show(message, isRoutine) {
      const short = message.length > MAX_TITLE ? message.split('，').pop()! : message
      titles.set(indicator, [isRoutine && text !== true ? text : short, isRoutine])
      draw()
    },
    end(failure) {
      titles.delete(indicator)
      toast = toast || failure
      draw()
    },
  }
  return indicator
}
