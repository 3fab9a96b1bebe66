import { performance } from 'node:perf_hooks'
import type { PlatformContext } from './messages'

type Callback = (error?: unknown, result?: unknown) => void
export type Handler = (event: unknown, context: object, callback: Callback) => unknown

/** A main may return its result, return a promise of it, or pass it to a third parameter. */
export function runHandler(main: Handler, event: unknown, platform: PlatformContext): Promise<unknown> {
  const deadline = performance.now() + platform.time_limit_in_ms
  const context = {
    ...platform,
    callbackWaitsForEmptyEventLoop: false,
    getRemainingTimeInMillis: () => Math.max(0, Math.floor(deadline - performance.now())),
  }
  return new Promise((resolve, reject) => {
    // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- a function may fail with any value
    const returned = main(event, context, (error, result) => (error ? reject(error) : resolve(result)))
    if (returned !== undefined || main.length < 3) Promise.resolve(returned).then(resolve, reject)
  })
}
