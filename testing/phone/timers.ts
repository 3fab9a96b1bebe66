import type { AppProcess, Stop } from './process'

/** The timer functions of a mini-program: ids are numbers, and nothing fires while the app is suspended. */
export function createTimers(app: AppProcess) {
  const running = new Map<number, Stop>()
  let lastId = 0

  const starter =
    (repeat: boolean) =>
    <Args extends unknown[]>(run: (...args: Args) => void, ms = 0, ...args: Args): number => {
      const id = ++lastId
      const arm = () => running.set(id, app.after(ms, fire))
      const fire = () => {
        if (repeat) arm()
        else running.delete(id)
        run(...args)
      }
      arm()
      return id
    }

  function clear(id: number): void {
    running.get(id)?.()
    running.delete(id)
  }

  const api = { setTimeout: starter(false), setInterval: starter(true), clearTimeout: clear, clearInterval: clear }
  return { api, running }
}
