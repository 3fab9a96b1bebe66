import { hedgeDelay, moodOf, usualTime } from '../../../miniprogram/db-service/policy/hedging'

const CALM = { trouble: -0.5, credit: 5, spread: 0.25, typical: 400 }
const EAGER = { ...CALM, trouble: 1 }
const THRIFTY = { ...EAGER, credit: -1 }

/** With no median, the route has never answered. */
const read = (link, median?) => ({ link, route: median && { answers: 20, median }, isWrite: false })
const write = (link, median?) => ({ ...read(link, median), isWrite: true })

test.each([
  ['a fast route is mostly the link’s margin', read(CALM, 100), 345],
  ['a slow route is mostly its own', read(CALM, 2000), 3110],
  ['a route on a jittery link is longer', read({ ...CALM, spread: 0.5 }, 100), 612],
  ['the fastest route is still noticeable', read({ ...CALM, typical: 20 }, 10), 250],
  ['a new read follows the link', read(CALM), 850],
  ['a new read on a slow link follows it too', read({ ...CALM, typical: 1500 }), 1950],
  ['a new write is shorter', write(CALM), 550],
])('the usual time of %s', (_, situation, ms) => {
  expect(Math.round(usualTime(situation))).toBe(ms)
})

test.each([
  ['with no trouble', read(CALM, 400), 'calm'],
  ['after a rescue', read(EAGER, 400), 'eager'],
  ['after a rescue, on a new route', read(EAGER), 'eager'],
  ['with only the reserve of credit', read({ ...EAGER, credit: 2 }, 400), 'calm'],
  ['in debt', read(THRIFTY, 400), 'thrifty'],
  ['after one rescue, on a route that takes seconds', read(EAGER, 3000), 'calm'],
  ['after two, on that route', read({ ...EAGER, trouble: 2 }, 3000), 'eager'],
])('the mood %s', (_, situation, mood) => {
  expect(moodOf(situation)).toBe(mood)
})

test.each([
  ['when calm, at the usual time', read(CALM, 400), 782],
  ['when thrifty, later', read(THRIFTY, 400), 1017],
  ['when eager, sooner', read(EAGER, 400), 626],
  ['when eager, sooner on a new route too', read(EAGER), 680],
  ['when eager, sooner still on a slow route', read(EAGER, 800), 280],
  ['when eager, at once on the slowest', read(EAGER, 1000), 0],
  ['of a known write, never early', write(EAGER, 1000), 1655],
  ['of a new write, at its usual time when calm', write(CALM), 550],
  ['of a new write, at once when eager', write(EAGER), 0],
])('the first copy goes %s', (_, situation, ms) => {
  expect(Math.round(hedgeDelay(situation, 0, 0))).toBe(ms)
})

test.each([
  ['are nearly even, and keep the last for a long tunnel', read(CALM, 400), [766, 919, 1302, 3063, 3063]],
  ['do not depend on the mood', read(EAGER, 400), [766, 919, 1302, 3063, 3063]],
  ['grow less than the route’s time', read(CALM, 2000), [1527, 1833, 2596, 6109, 6109]],
  ['cover a tunnel on a new route', read(CALM), [798, 958, 1357, 3194, 3194]],
  ['spare a new route after a long calm', read({ ...CALM, trouble: -2 }), [2550, 7650, 22_950, 68_850, 206_550]],
  ['cover a tunnel on a known route even then', read({ ...CALM, trouble: -2 }, 400), [766, 919, 1302, 3063, 3063]],
])('the gaps between copies %s', (_, situation, gaps) => {
  expect([1, 2, 3, 4, 5].map((copies) => Math.round(hedgeDelay(situation, copies, 5000)))).toEqual(gaps)
})

test.each([
  [0, 2488],
  [500, 1988],
])('a slow route that was copied after %d ms waits until its first send is overdue', (age, ms) => {
  expect(Math.round(hedgeDelay(read(EAGER, 2000), 1, age))).toBe(ms)
})
