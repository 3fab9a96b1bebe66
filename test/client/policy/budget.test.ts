import { budgetDelay, charge, EARNED_PER_CALL, PRICE } from '../../../miniprogram/db-service/policy/budget'

const NOW = 1_000_000

test.each([
  ['a send runs up a debt', NOW, PRICE, 8000],
  ['debts add up', NOW + 8000, PRICE, 16_000],
  ['a call pays off 0.15 of a send', NOW + 8000, -EARNED_PER_CALL, 6800],
  ['idle time is not saved beyond a full budget', 0, PRICE, 8000],
  ['a clock that was set back leaves no more than an empty budget', NOW + 1e9, 0, 160_000],
])('%s', (_, fullAt, amount, debt) => {
  expect(charge(fullAt, NOW, amount) - NOW).toBe(debt)
})

test.each([
  ['retry', 19, 0],
  ['retry', 20, 8000],
  ['hedge', 15, 0],
  ['hedge', 16, 8000],
  ['hedge', 20, 40_000],
])('a %s after %d extra sends waits %d ms', (reason, spent, wait) => {
  expect(budgetDelay(NOW + spent * PRICE, NOW, reason === 'hedge')).toBe(wait)
})
