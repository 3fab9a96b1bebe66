import type { AppProcess } from './process'

export interface Callbacks<Result> {
  success?(result: Result): void
  fail?(error: { errMsg: string }): void
  complete?(outcome: { errMsg: string }): void
}

/** Passing any callback makes a `wx` function return nothing instead of a promise. */
export function inCallersStyle<Result extends { errMsg: string }>(
  callbacks: Callbacks<Result>,
  outcome: Promise<Result>,
): Promise<Result> | undefined {
  // A phone only logs a failure that nobody awaits, as of `wx.hideLoading()` with nothing showing.
  outcome.catch(() => {})
  if (!callbacks.success && !callbacks.fail && !callbacks.complete) return outcome
  const tell = (callback: 'success' | 'fail') => (answer: Result) => {
    try {
      callbacks[callback]?.(answer)
    } finally {
      callbacks.complete?.(answer)
    }
  }
  outcome.then(tell('success'), tell('fail'))
}

/** An asynchronous `wx` function. What `work` throws becomes the platform's plain `{ errMsg }`, which is no Error. */
export function asyncApi<Options extends object, Result extends object | void>(
  app: AppProcess,
  name: string,
  work: (options: Options) => Result,
) {
  type Answer = Result & { errMsg: string }
  return (given?: Options & Callbacks<Answer>) => {
    const options = given ?? ({} as Options & Callbacks<Answer>)
    const deliver = app.inbox()
    const outcome = new Promise<Answer>((resolve, reject) => {
      try {
        const answer = { ...work(options), errMsg: `${name}:ok` }
        deliver(() => resolve(answer))
      } catch (error) {
        // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors
        deliver(() => reject({ errMsg: `${name}:fail ${(error as Error).message}` }))
      }
    })
    return inCallersStyle(options, outcome)
  }
}
