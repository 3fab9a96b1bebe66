import { afterAnswer, afterCall, afterLateAnswer, afterWeakHint } from '../../../miniprogram/db-service/policy/pace'
import { isRescue, NEW_LINK } from '../../../miniprogram/db-service/policy/pace'

const LINK = { trouble: 0, credit: 4, spread: 0.25, typical: 400, quickest: 200 }
const ROUTE = { answers: 100, median: 400 }
const near = (value) => expect.closeTo(value, 2)

describe('an answer', () => {
  test.each([
    ['sets a new route’s median', undefined, 900, { answers: 1, median: 900 }],
    ['that took no time leaves a median above 0', undefined, 0, { answers: 1, median: 1 }],
    ['counts for half at a route’s second', { answers: 1, median: 400 }, 100, { answers: 2, median: near(200) }],
    ['moves a well-known route a little', ROUTE, 800, { answers: 101, median: near(417.71) }],
    ['far above the usual counts as only a little above', ROUTE, 14_000, { median: near(419.2) }],
    ['far below it counts in full', ROUTE, 25, { median: near(336.36) }],
  ])('%s', (_, route, ms, expected) => {
    expect(afterAnswer(LINK, route, ms).route).toMatchObject(expected)
  })

  test.each([
    ['from a new route says nothing of the spread', undefined, 5000, 0.25],
    ['far from its median widens the spread', ROUTE, 800, 0.2648],
    ['far below its median widens it alike', ROUTE, 200, 0.2648],
    ['widens it only so far', ROUTE, 14_000, 0.2667],
    ['at its median narrows it, but not towards 0', ROUTE, 400, 0.245],
  ])('%s', (_, route, ms, spread) => {
    expect(afterAnswer(LINK, route, ms).link.spread).toBeCloseTo(spread, 4)
  })

  test('teaches the link what a typical call takes', () => {
    expect(afterAnswer(LINK, undefined, 1600).link).toMatchObject({ trouble: 0, credit: 4, typical: near(436.2) })
  })

  test.each([
    ['that is the quickest yet is believed at once', 120, 120],
    ['that is slower raises the quickest a little, so that a slower link is followed', 400, 208.85],
  ])('%s', (_, ms, quickest) => {
    expect(afterAnswer(LINK, ROUTE, ms).link.quickest).toBeCloseTo(quickest, 2)
  })
})

test.each([
  [{ answers: 5, median: 1000 }, 1400, false],
  [{ answers: 5, median: 1000 }, 1410, true],
  [undefined, 550, false],
  [undefined, 570, true],
])('on the route %j, a copy that wins after %d ms is a rescue: %s', (route, waited, rescue) => {
  expect(isRescue(LINK, route, waited)).toBe(rescue)
})

test.each([
  ['with no copy calms, and earns', {}, false, 0, { trouble: -0.035, credit: near(4.38) }],
  ['with a wasted copy calms, and pays', {}, false, 1, { trouble: -0.035, credit: near(3.38) }],
  ['that was rescued counts as a loss', {}, true, 1, { trouble: 3 }],
  ['through a tunnel pays the square of its copies', {}, true, 3, { credit: near(-4.62) }],
  ['adds to neither calm nor credit without end', { trouble: -2, credit: 8 }, false, 0, { trouble: -2, credit: 8 }],
  ['adds to neither trouble nor debt without end', { trouble: 4 }, true, 5, { trouble: 5, credit: -8 }],
])('a call %s', (_, link, wasRescued, copies, expected) => {
  expect(afterCall({ ...LINK, ...link }, wasRescued, copies)).toMatchObject(expected)
})

test.each([
  [3, 1],
  [-1, -2],
])('a rescued send that answers after all lowers trouble from %d to %d', (before, after) => {
  expect(afterLateAnswer({ ...LINK, trouble: before })).toEqual({ ...LINK, trouble: after })
})

test.each([
  [-2, 1],
  [4, 4],
])('the phone’s word that the link is weak takes trouble from %d to %d', (before, after) => {
  expect(afterWeakHint({ ...LINK, trouble: before })).toEqual({ ...LINK, trouble: after })
})

test('a new phone starts calm, with no credit to spare, on a middling link', () => {
  expect(NEW_LINK).toEqual({ trouble: -0.9, credit: 2, spread: 0.25, typical: 400, quickest: 280 })
})

test('a new phone is troubled by one lost send or two stalled ones, but not by one cold start', () => {
  const lose = (link) => afterCall(link, true, 1)
  const stall = (link) => afterLateAnswer(lose(link))
  const later = (link) => [1, 2, 3].reduce((calmer) => afterCall(calmer, false, 0), link)
  const links = [lose(NEW_LINK), stall(stall(NEW_LINK)), stall(NEW_LINK)]
  expect(links.map((link) => later(link).trouble > 0)).toEqual([true, true, false])
})
