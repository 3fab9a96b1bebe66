import { ignore } from './host'
import type { CancelToken } from './types'

export function createCancelToken(): CancelToken {
  const listeners = new Set<() => void>()
  const token = {
    cancelled: false,
    cancel() {
      token.cancelled = true
      for (const listener of listeners) {
        listeners.delete(listener)
        listener()
      }
    },
    onCancel(listener: () => void) {
      listeners.add(listener)
      if (token.cancelled) token.cancel()
      return () => void listeners.delete(listener)
    },
  }
  return token
}

/** Makes cancelling `source`, if there is one, cancel `target`. The returned function undoes that. */
export const linkTokens = (source: CancelToken | undefined, target: CancelToken): (() => void) =>
  source ? source.onCancel(target.cancel) : ignore
