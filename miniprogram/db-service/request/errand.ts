/** The path of the library's own calls about stored writes: sending a queued one, and asking about one. */
import type { CacheStore } from '../cache/store'
import { notApplied, unknown } from '../errors/failure'
import { callServerHalf, failed, type FinalReply } from '../transport/send'
import { ignore } from '../values/callbacks'
import type { Errand } from '../writes/courier'
import { limitsOf, type Call } from './call'
import type { Launcher, Pipeline } from './pipeline'
import type { Config } from './types'

export function errandCall({ kind, write, isAwaited = false }: Errand, config: Config): Call {
  const { name, env, data = write.route } = write
  const mode = kind === 'queued' ? 'token' : 'read'
  return {
    request: {
      name,
      isTask: false,
      mode,
      lock: false,
      env,
      payload: { data, identity: '', hasMarker: false, uploads: false },
    },
    policy: {
      limits: limitsOf(isAwaited ? {} : { maxRetries: 0 }, config, 'token'),
      needsReady: true,
      isUrgent: isAwaited || kind === 'queued',
    },
    observer: {},
  }
}

export const errandPipeline =
  ({ host, launch }: Launcher, cache: CacheStore, errand: Errand): Pipeline =>
  (caller) =>
  (scope, timeLeft, notReady) => {
    if (notReady) return caller.fail(notReady)
    const { write, kind } = errand
    const field = write.account === scope.account && errand.start()
    // Watchers have run by now, and may have changed the account.
    if (!field || caller.isSettled) return caller.fail(notApplied('CANCELLED'))
    const { name, payload } = caller.call.request
    const expire = kind === 'queued' ? () => cache.expire(write.invalidates) : ignore
    expire()
    const { flight } = launch<FinalReply, undefined>(caller, scope, undefined, {
      repeat: () => 'hedge',
      async send() {
        const report = await callServerHalf(host, scope, name, payload!.data, field)
        // Nobody waits for a queued write, so the queue's backoff says when to ask again.
        return report.type === 'pending' && kind === 'queued' ? failed(unknown('TIMEOUT')) : report
      },
      onReport: expire,
    })
    flight.board(caller, timeLeft, ({ result: reply, requestID }) => {
      const failure = errand.onReply(reply)
      if (failure) caller.fail(failure)
      else caller.succeed({ requestID })
    })
  }
