/** cockatiel: three retries around a timeout, with or without a breaker between them. */
import * as cockatiel from 'cockatiel'
import type { Call, Tuning } from '.'
import { callFunction } from './call'

const breaker = cockatiel.circuitBreaker(cockatiel.handleAll, {
  breaker: new cockatiel.ConsecutiveBreaker(5),
  halfOpenAfter: 5000,
})
const policies: Record<string, cockatiel.IPolicy> = {}

function policyFor(tuning: Tuning): cockatiel.IPolicy {
  const backoff = new cockatiel.ExponentialBackoff({ initialDelay: tuning.firstDelay })
  const retry = cockatiel.retry(cockatiel.handleAll, { maxAttempts: 3, backoff })
  const timeout = cockatiel.timeout(tuning.timeout, cockatiel.TimeoutStrategy.Aggressive)
  return tuning.breaker ? cockatiel.wrap(retry, breaker, timeout) : cockatiel.wrap(retry, timeout)
}

export const read: Call = (name, data, tuning) =>
  (policies[name] ??= policyFor(tuning)).execute(() => callFunction(name, data))

export const write = read
