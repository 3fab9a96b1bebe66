import { createSignal, ignore } from './callbacks'

export interface CancelToken {
  readonly cancelled: boolean
  cancel(this: void): void
  /** Calls `listener` on cancelling, or at once if that has happened. Returns a function that removes it. */
  onCancel: (listener: () => void) => () => void
}

/** A token that can cancel any number of calls, and stays cancelled. */
export function createCancelToken(): CancelToken {
  const signal = createSignal()
  const token = {
    cancelled: false,
    cancel() {
      if (token.cancelled) return
      token.cancelled = true
      signal.emit()
    },
    onCancel(listener: () => void) {
      if (!token.cancelled) return signal.listen(listener)
      listener()
      return ignore
    },
  }
  return token
}
