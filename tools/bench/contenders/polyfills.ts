/** The least that works. Node's own is heavy without a JIT, and would flatter us in the CPU section. */
class LeanAbortController {
  private listeners: (() => void)[] = []
  signal = {
    aborted: false,
    addEventListener: (_type: string, listener: () => void) => void this.listeners.push(listener),
    removeEventListener: (_type: string, listener: () => void) => {
      this.listeners = this.listeners.filter((other) => other !== listener)
    },
  }

  abort(): void {
    this.signal.aborted = true
    this.listeners.splice(0).forEach((listener) => listener())
  }
}

/** What a mini-program must add before the peers run. wx-db-service gets none of it. */
export const POLYFILLS = { AbortController: LeanAbortController, performance, window: {}, globalThis: {} }
