import { pollPause } from '../../../miniprogram/db-service/policy/poll'

test.each([
  ['an answer', 2000, 0, undefined, 2000],
  ['a transient failure', 2000, 1, 'NETWORK', 4000],
  ['three that the breaker held', 2000, 3, 'CIRCUIT_OPEN', 16_000],
  ['a long trouble', 2000, 20, 'TIMEOUT', 30_000],
  ['a failure of a slow poll', 60_000, 1, 'TIMEOUT', 60_000],
  ['a lasting failure', 2000, 1, 'PERMISSION', undefined],
])('the pause after %s', (_, every, failures, code, pause) => {
  expect(pollPause(every, failures, code && { code, outcome: 'unknown' })).toBe(pause)
})
