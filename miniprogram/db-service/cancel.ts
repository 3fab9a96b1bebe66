import type { CancelToken } from './types'

export function createCancelToken(): CancelToken {
  const listeners = new Set<() => void>()
  const token = {
    cancelled: false,
    cancel() {
      token.cancelled = true
      for (const listener of listeners) if (listeners.delete(listener)) listener()
    },
    onCancel(listener: () => void) {
      if (token.cancelled) listener()
      else listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
  return token
}
