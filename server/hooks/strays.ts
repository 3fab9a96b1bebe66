/**
 * Requests that may be a handler's although they do not run in its context. That is what happens to a job which it
 * hands to a queue or timer that was made earlier, and nothing in such a request says whose it is.
 */
import { createHook, executionAsyncResource } from 'async_hooks'
import { isRead, type Request, type WireReply } from '../transaction/requests'
import { sleep } from '../waiting'
import type { Timer } from './activity'
import { supervisor, unsupervised, type Supervisor } from './supervisor'

/** How long a handler has to sit idle behind a held request to be taken for its owner. */
const STALL_TIME = 30
/** The longest that a timer's own work is held up. */
const MAX_HOLD = 1000
const POLL_INTERVAL = 5

/** The runs whose handlers are at work in this process. */
const running = new Set<Supervisor>()

/** The timers made since the hooks were installed that fire only once. */
const oneOffTimers = new WeakSet<object>()
/** The async resources that standing work has made. */
const offspring = new WeakSet<object>()

/** Standing work is code that descends from an interval, or from a timer that is older than the hooks. */
function isStandingWork(): boolean {
  const resource = executionAsyncResource()
  return offspring.has(resource) || ('_idleTimeout' in resource && !oneOffTimers.has(resource))
}

export function watchTimers(): void {
  createHook({
    init(_id, type, _trigger, resource) {
      if (isStandingWork()) offspring.add(resource)
      if (type === 'Timeout' && !(resource as Timer)._repeat) oneOffTimers.add(resource)
      if (type === 'Timeout' || type === 'Immediate') supervisor()?.activity.trackTimer(resource as Timer)
    },
  }).enable()
}

/** The runs that were themselves started from a timer, beside which a timer's work is nothing unusual. */
const startedByTimer = new WeakSet<Supervisor>()

export function enter(run: Supervisor): void {
  running.add(run)
  if (isStandingWork()) startedByTimer.add(run)
}

/** Until when a timer's write may be a job that a handler left behind. */
let watchfulUntil = 0

export function leave(run: Supervisor): void {
  running.delete(run)
  if (!startedByTimer.has(run)) watchfulUntil = Date.now() + MAX_HOLD
}

/** Sends a request that no live run is known to have made. `owner` is the ended run whose context it has, if any. */
export async function sendStray(request: Request, owner?: Supervisor): Promise<WireReply> {
  const [only, ...others] = running
  const isSuspect = only ?? (Date.now() < watchfulUntil && isStandingWork())
  // The one live run may be awaiting a job that runs in an ended run's context, or in that of standing work.
  if (only && !others.length && (owner ?? (!startedByTimer.has(only) && isStandingWork()))) {
    if (await unsupervised(() => isWaitedForBy(only))) return only.request(request)
  }
  if (owner) return owner.request(request)
  if (isSuspect && !isRead(request))
    console.error(
      `wx-db-service: a write to ${request.params?.collectionName ?? 'the database'} was made beside a wrapped ` +
        'handler but outside its context, so it is not protected. If it is the handler’s, from a queue or callback ' +
        'set up earlier, make it through the db in the handler’s second argument.',
    )
  return request.send(request.action, request.params)
}

/** A handler that has nothing else under way, and still does not end, is waiting for the request that we hold. */
async function isWaitedForBy(run: Supervisor): Promise<boolean> {
  for (let held = 0, idle = 0; held < MAX_HOLD && running.has(run); held += POLL_INTERVAL) {
    idle = run.activity.isBusy({ timers: Date.now() + MAX_HOLD - held, services: Infinity }) ? 0 : idle + POLL_INTERVAL
    if (idle > STALL_TIME) return true
    await sleep(POLL_INTERVAL)
  }
  return false
}
