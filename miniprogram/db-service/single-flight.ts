import { refuse } from './errors'

/** Drops calls of `handler`, per `this`, until its promise settles. A dropped call gets that same promise. */
export function singleFlight<Handler extends (...args: never[]) => unknown>(handler: Handler): Handler {
  if (typeof handler !== 'function') refuse('singleFlight needs a function')
  const running = new WeakMap<object, unknown>()

  return function (this: object | undefined, ...args: never[]) {
    const owner = Object(this) === this ? this! : handler
    if (running.has(owner)) return running.get(owner)
    const release = () => running.delete(owner)
    let result: unknown
    running.set(owner, result)
    try {
      result = handler.apply(this, args)
    } finally {
      release()
    }
    if (!result || !(result as PromiseLike<unknown>).then) return result
    // A new promise, so that a rejection that nobody handles is still reported.
    const settled = Promise.resolve(result).then(
      (value) => (release(), value),
      (error) => {
        release()
        throw error
      },
    )
    running.set(owner, settled)
    return settled
  } as Handler
}
