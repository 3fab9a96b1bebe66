/** A handler's second argument: the platform's `context`, with the tools added. */
import { OUTSIDE, supervision } from '../hooks/supervisor'
import { misuse } from '../misuse'
import type { TransactionDb } from '../transaction-db'
import type { Run } from './run'

export interface Tools {
  /** The database. Any other handle is protected too, but only this one is known to be the handler's in any callback. */
  db: TransactionDb
  /** The calling user. Absent unless the call came straight from a mini-program. */
  openid?: string
  /** The call's key or token, the same in every run: pass it to a service that dedupes. Absent if it has none. */
  token?: string
  /** The platform's own second argument to `main`. */
  context: unknown
  /** Makes calls that lock the same name take turns, in every function of the environment. Call it before reading. */
  lock: (name: string | number) => Promise<void>
  /** Runs `effect` at most once, after the commit and before the reply. Its failure is only logged. */
  afterCommit: (effect: () => unknown) => void
  /** Runs `effect` now, with no protection and no restriction. It runs again whenever the handler does. */
  outside: <T>(effect: () => T | Promise<T>) => Promise<T>
}

type Facts = Pick<Tools, 'openid' | 'token' | 'context'>

const CHAINING = ['collection', 'doc', 'where', 'field', 'orderBy', 'limit', 'skip']
const WRITING = ['add', 'set', 'update', 'remove']
const OTHERS = ['get', 'count', 'runTransaction', 'startTransaction', 'createCollection']

export function toolsFor(run: Run, database: object, facts: Facts): Tools {
  const tools: Tools = {
    ...(Object(facts.context) as object),
    ...facts,
    db: bound(run, database) as TransactionDb,
    lock(name) {
      if (!name && name !== 0) throw failForMisuse(run, 'lock() needs a name, such as `room-${id}`.')
      if (typeof name === 'object') throw failForMisuse(run, 'the name of a lock must be a string or a number.')
      return run.lock(JSON.stringify(String(name)))
    },
    afterCommit(effect) {
      if (typeof effect !== 'function') throw failForMisuse(run, 'afterCommit() takes a function, and not its result.')
      const name = 'afterCommit()'
      void run.defer({ name, perform: () => freely(effect) }, undefined).catch(console.error)
    },
    outside(effect) {
      if (typeof effect !== 'function') throw failForMisuse(run, 'outside() takes a function, and not its result.')
      // A failed run's writes are answered with made-up successes, so the handler must not act on them.
      if (run.failure) return quietly(Promise.reject(run.failure))
      run.wentOutside = true
      return run.read({ name: 'outside()', perform: () => freely(effect) })
    },
  }
  const platform = Object(facts.context) as { callbackWaitsForEmptyEventLoop?: boolean }
  return Object.defineProperties(tools, {
    // Handlers log and return their context, and the platform reads this one field back.
    toJSON: { value: () => facts.context },
    callbackWaitsForEmptyEventLoop: {
      get: () => platform.callbackWaitsForEmptyEventLoop,
      set: (value: boolean) => (platform.callbackWaitsForEmptyEventLoop = value),
    },
  })
}

const freely = <T>(effect: () => T | Promise<T>): Promise<T> =>
  new Promise((resolve) => supervision.run(OUTSIDE, () => resolve(effect())))

function failForMisuse(run: Run, advice: string): Error {
  const error = misuse(advice)
  run.fail(error)
  return error
}

function quietly<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {})
  return promise
}

/** A handle that stays in its run wherever it is used, and whose every failed write fails the run. */
function bound(run: Run, handle: object): object {
  const call = (name: string, method: (...args: unknown[]) => object, args: unknown[]): object => {
    if (supervision.getStore() === OUTSIDE) return method.apply(handle, args)
    try {
      const result = supervision.run(run, () => method.apply(handle, args))
      if (WRITING.includes(name)) (result as Promise<unknown>).catch((error: Error) => run.fail(error))
      return CHAINING.includes(name) ? bound(run, result) : result
    } catch (error) {
      run.fail(error as Error)
      throw error
    }
  }
  // With no keys of its own, it adds nothing to a `context` that a handler stores.
  return new Proxy(
    {},
    {
      get(_, name: string) {
        const value = Reflect.get(handle, name) as (...args: unknown[]) => object
        const isMethod = typeof value === 'function' && [...CHAINING, ...WRITING, ...OTHERS].includes(name)
        return isMethod ? (...args: unknown[]) => call(name, value, args) : value
      },
    },
  )
}
