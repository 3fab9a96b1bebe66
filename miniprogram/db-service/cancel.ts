import type { CancelToken } from './types'
import { safely } from './util'

export function createCancelToken(): CancelToken {
  const listeners = new Set<() => void>()
  const token = {
    cancelled: false,
    cancel() {
      token.cancelled = true
      listeners.forEach((listener) => listeners.delete(listener) && safely(listener))
    },
    onCancel(listener: () => void) {
      if (token.cancelled) listener()
      else listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
  return token
}
