/** The work that a handler has started and that may yet lead to a write, whether or not it is awaited. */
import { sleep } from '../values'

/** The parts of Node's `Timeout` and `Immediate` that say whether one will still fire. */
export interface Timer {
  hasRef(): boolean
  _destroyed: boolean
  _idleTimeout?: number
  _repeat?: number | null
}

/** A cleared timer tells nobody, so timers are polled. */
const POLL_INTERVAL = 5

const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve))

export class Activity {
  readonly #pending = new Set<Promise<unknown>>()
  /** With the time at which each is due. */
  readonly #timers = new Map<Timer, number>()

  track<T>(work: Promise<T>): Promise<T> {
    const forget = () => void this.#pending.delete(ended)
    const ended: Promise<void> = work.then(forget, forget)
    this.#pending.add(ended)
    return work
  }

  trackTimer(timer: Timer): void {
    if (!timer._repeat) this.#timers.set(timer, Date.now() + (timer._idleTimeout ?? 0))
  }

  /** Whether anything is under way, or is due by `time`. */
  isBusy(time: number): boolean {
    for (const timer of this.#timers.keys()) if (timer._destroyed) this.#timers.delete(timer)
    return this.#pending.size > 0 || [...this.#timers].some(([timer, due]) => due <= time && timer.hasRef())
  }

  /** Waits for the work under way, for the timers that are due by `time`, and for all that they lead to. */
  async drain(time: number): Promise<void> {
    for (await nextTurn(); this.isBusy(time); await nextTurn())
      await (this.#pending.size ? Promise.all(this.#pending) : sleep(POLL_INTERVAL))
  }
}
