import { backoff } from '../../../miniprogram/db-service/policy/backoff'

test.each([
  ['starts at 300 ms', 0, {}, [150, 300]],
  ['doubles', 2, {}, [600, 1200]],
  ['stops at 8 s, and is still jittered there', 10, {}, [4000, 8000]],
  ['starts at baseDelay', 1, { baseDelay: 50 }, [50, 100]],
  ['stops at maxDelay', 5, { maxDelay: 1000 }, [500, 1000]],
  ['survives more doublings than a number holds', 2000, {}, [4000, 8000]],
  ['stays at a baseDelay of 0, however often it doubles', 2000, { baseDelay: 0 }, [0, 0]],
])('the wait %s', (_, earlier, limits, range) => {
  expect([0, 1].map((dice) => backoff(earlier, limits, dice))).toEqual(range)
})
