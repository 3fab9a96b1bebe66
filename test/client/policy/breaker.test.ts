import { cloudStateOf, isHeld, probePause } from '../../../miniprogram/db-service/policy/breaker'

test.each([
  [2, 1, false],
  [3, 1, true],
  [2, 2, false],
  [1, 3, true],
  [0, 9, false],
])('after %d rounds of its own, with %d functions failing, a function is held: %s', (rounds, failing, held) => {
  expect(isHeld(rounds, failing)).toBe(held)
})

test.each([
  ['the first probe for one call waits longest', 0, false, [8100, 9900]],
  ['and so does the second', 1, false, [8100, 9900]],
  ['the third comes sooner', 2, false, [6300, 7700]],
  ['the fourth sooner still', 3, false, [4500, 5500]],
  ['the pause then stays as it is', 50, false, [4500, 5500]],
  ['several calls hasten the first probe', 0, true, [1980, 2420]],
  ['and the later ones', 5, true, [1980, 2420]],
])('%s', (_, probes, areManyWaiting, range) => {
  expect([0, 1].map((dice) => Math.round(probePause(probes, areManyWaiting, dice)))).toEqual(range)
})

test('the jitter is even', () => {
  expect([0.25, 0.5].map((dice) => probePause(3, false, dice))).toEqual([4750, 5000])
})

test.each([
  ['UNAVAILABLE', undefined, 'down'],
  ['TIMEOUT', -501002, 'down'],
  ['TIMEOUT', -502011, 'down'],
  ['TIMEOUT', -601008, 'down'],
  ['TIMEOUT', 504, 'down'],
  ['TIMEOUT', -504003, 'unknown'],
  ['TIMEOUT', -404012, 'unknown'],
  ['NETWORK', -1, 'unknown'],
  ['CANCELLED', undefined, 'unknown'],
  ['FUNCTION_ERROR', -504002, 'up'],
  ['PERMISSION', -501023, 'up'],
])('after %s with code %s, the cloud is %s', (code, errCode, state) => {
  expect(cloudStateOf({ code, errCode, outcome: 'unknown' })).toBe(state)
})
