/**
 * The path of every call of one client:
 *
 *     options → ready → cache or pending write → sharing and locks → attempts → transport
 *
 * It is synchronous up to the first send. Old iOS runs each promise turn on a timer, and a lock that was taken a turn
 * later would let a second tap through.
 */
import type { Routes } from '../attempts/routes'
import type { CacheStore } from '../cache/store'
import { unsent } from '../errors/classify'
import { notApplied } from '../errors/failure'
import { quietly } from '../values/callbacks'
import type { Book } from '../writes/book'
import type { Errand } from '../writes/courier'
import { createCall, refusedCall, type Call, type Origin } from './call'
import { createCaller, type Caller, type CallerTools } from './caller'
import { errandCall, errandPipeline } from './errand'
import { createGate } from './gate'
import { createMonitor, type Monitor } from './monitor'
import { createLauncher, type Pipeline } from './pipeline'
import { createReads } from './read'
import type { Settings } from './settings'
import type { WritesOut } from './sharing'
import { createTokenWrites } from './token-write'
import type { DbResponse } from './types'
import { createWrites } from './write'

/** What all clients share. */
export interface Commons extends Pick<CallerTools, 'host' | 'indicate'> {
  routes: Routes
  cache: CacheStore
  book: Book
  writesOut: WritesOut
}

export interface Requester {
  /** `input` is the data, or a task's `run`. It never throws. */
  request(name: unknown, input: unknown, options: unknown, origin?: Origin): Promise<DbResponse>
  runErrand: (errand: Errand) => Promise<unknown>
  isInReady: () => boolean
  monitor: Monitor
}

/** `onAnswer` hears of each of the app's calls that the cloud has answered. */
export function createRequester(commons: Commons, settings: Settings, onAnswer: () => void): Requester {
  const { host, routes, cache, book, indicate } = commons
  const monitor = createMonitor(settings)
  const gate = createGate(host)
  const launcher = createLauncher(host, routes, commons.writesOut, settings, monitor)
  const callers = new Set<Caller>()
  /** Whose calls those are. */
  let { account } = settings.scope()
  const writes = createWrites(launcher, cache, book)
  const pipelines = {
    read: createReads(launcher, cache),
    plain: writes,
    repeatable: writes,
    token: createTokenWrites(launcher, cache, book),
  }

  const callerTools: CallerTools = {
    host,
    settings,
    monitor,
    indicate,
    onSettled(caller, error) {
      callers.delete(caller)
      // The login may have lapsed.
      if (error?.code === 'PERMISSION') gate.reset(true)
      if (!error && caller.wait?.attempts()) onAnswer()
    },
  }

  function run(call: Call, kind: 'read' | 'write' | Errand['kind'], pipeline: Pipeline): Promise<DbResponse> {
    // The app's callbacks can run, and make a call, before this client has heard of a new account.
    noteAccount()
    const caller = createCaller(callerTools, call)
    const { env } = call.request
    callers.add(caller)
    caller.emit('start', { kind })
    const afterReady = pipeline(caller)
    caller.watchCancellation()
    if (caller.isSettled) return caller.promise

    const { ready } = settings.values
    // The scope is taken after `ready`, which may sign the user in or open a shared environment.
    if (ready && call.policy.needsReady)
      gate.pass(caller, ready, settings.scope(env).env, (timeLeft, notReady) =>
        afterReady(settings.scope(env), timeLeft, notReady),
      )
    else afterReady(settings.scope(env), call.policy.limits.deadline)
    return caller.promise
  }

  function noteAccount(): void {
    if (account === settings.scope().account) return
    const isSignIn = !account
    account = settings.scope().account
    // A `ready` that is still running may itself be signing the first account in.
    gate.reset(isSignIn)
    if (isSignIn) launcher.sharing.adopt(account)
    for (const caller of [...callers]) {
      const isRead = caller.call.request.mode === 'read'
      // Calls that wait for `ready`, and writes made with no account, pass to the first one.
      if (isSignIn && !(isRead && caller.wait?.stop)) continue
      // A write that was sent may still be answered.
      if (!isRead && caller.wait?.stop) caller.wait.stop()
      else caller.abort(notApplied('CANCELLED', 'the account changed'))
    }
  }

  settings.listen(({ isNewReady }) => {
    if (isNewReady) gate.reset(false)
    noteAccount()
  })

  return {
    request(name, input, options, origin = {}) {
      let call: Call
      try {
        call = createCall(host, settings.values, name, input, options, origin)
      } catch (error) {
        const standIn = quietly(() => refusedCall(settings.values, name, options, origin))
        call = standIn ?? refusedCall(settings.values, name, undefined, origin)
        return run(call, 'read', (caller) => () => caller.fail(unsent(error)))
      }
      const { mode } = call.request
      return run(call, mode === 'read' ? mode : 'write', pipelines[mode])
    },
    runErrand: (errand) =>
      run(errandCall(errand, settings.values), errand.kind, errandPipeline(launcher, cache, errand)),
    isInReady: () => gate.isRunning(),
    monitor,
  }
}
