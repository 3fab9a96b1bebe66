import { afterQueueFailure, queuePause } from '../../../miniprogram/db-service/policy/queue'

test.each([
  [{ code: 'FUNCTION_ERROR' }, 'strike'],
  [{ code: 'TIMEOUT', errCode: -504003 }, 'strike'],
  [{ code: 'TIMEOUT' }, 'retry'],
  [{ code: 'CIRCUIT_OPEN' }, 'retry'],
  [{ code: 'CANCELLED' }, 'retry'],
  [{ code: 'CONFIG', detail: 'please call wx.cloud.init first' }, 'retry'],
  [{ code: 'CONFIG', detail: 'Function not found' }, 'give-up'],
  [{ code: 'BUSINESS', detail: 'please init first' }, 'give-up'],
  [{ code: 'PERMISSION' }, 'pause'],
  [{ code: 'QUOTA' }, 'pause'],
  [{ code: 'BUSINESS' }, 'give-up'],
])('after %j the queue does: %s', (failure, step) => {
  expect(afterQueueFailure({ ...failure, outcome: 'unknown' })).toBe(step)
})

test.each([
  [0, [750, 1500]],
  [5, [6000, 12_000]],
  [100, [450_000, 900_000]],
])('after %d setbacks the queue pauses for %j ms', (setbacks, range) => {
  expect([0, 1].map((dice) => queuePause(setbacks, dice))).toEqual(range)
})
