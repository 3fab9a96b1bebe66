import { hedgeDelay, isEager, usualTime } from '../../../miniprogram/db-service/policy/hedging'

const CALM = { trouble: -0.5, credit: 5, spread: 0.25, typical: 400, quickest: 200 }
const EAGER = { ...CALM, trouble: 1 }

/** With no median, the route has never answered. */
const read = (link, median?) => ({ link, route: median && { answers: 20, median }, isWrite: false })
const write = (link, median?) => ({ ...read(link, median), isWrite: true })
const delayOf = (situation, silence) =>
  Math.round(hedgeDelay(situation, { copies: 0, age: 5000, followedAfter: 0, isOvertaken: false, ...silence }))

test.each([
  ['a fast route is mostly the link’s margin', read(CALM, 100), 316],
  ['a slow route is mostly its own', read(CALM, 2000), 3186],
  ['a route on a jittery link is longer', read({ ...CALM, spread: 0.5 }, 100), 558],
  ['the fastest route is still noticeable', read({ ...CALM, typical: 20 }, 10), 250],
  ['a new read follows the link', read(CALM), 820],
  ['a new read on a slow link follows it too', read({ ...CALM, quickest: 1500 }), 2120],
  ['a new read ignores the slow functions of its app', read({ ...CALM, typical: 1500 }), 820],
  ['a new write is shorter', write(CALM), 530],
])('the usual time of %s', (_, situation, ms) => {
  expect(Math.round(usualTime(situation))).toBe(ms)
})

test.each([
  ['with no trouble', { ...CALM, trouble: 0 }, false],
  ['with a little', { ...CALM, trouble: 0.1 }, true],
  ['with only the reserve of credit', { ...EAGER, credit: 2 }, false],
  ['with a little more', { ...EAGER, credit: 2.1 }, true],
])('whether a link %s is eager', (_, link, eager) => {
  expect(isEager(link)).toBe(eager)
})

test.each([
  ['when calm, at the usual time', read(CALM, 800), 1373],
  ['when eager, no sooner on a fast route', read(EAGER, 100), 316],
  ['when eager, sooner on a slow route', read(EAGER, 800), 320],
  ['when eager, at once on the slowest', read(EAGER, 1500), 0],
  ['when eager, on a new route as on a typical one', read({ ...EAGER, typical: 300 }), 540],
  ['of a known write, never early', write(EAGER, 1000), 1676],
  ['of a new write, at its usual time when calm', write(CALM), 530],
  ['of a new write, at once when eager', write(EAGER), 0],
])('the first copy goes %s', (_, situation, ms) => {
  expect(delayOf(situation, { age: 0 })).toBe(ms)
})

test.each([
  ['grow by half', read(CALM, 400), [734, 1101, 1651, 2477]],
  ['do not depend on eagerness', read(EAGER, 400), [734, 1101, 1651, 2477]],
  ['grow less than the route’s time', read(CALM, 2000), [1493, 2240, 3360, 5040]],
  ['cover a tunnel on a new route', read({ ...CALM, trouble: -1.15 }), [758, 1136, 1705, 2557]],
  ['spare a new route after a long calm', read({ ...CALM, trouble: -1.16 }), [2460, 7380, 22_140, 66_420]],
  ['cover a tunnel for a new write even then', write({ ...CALM, trouble: -2 }), [609, 914, 1370, 2056]],
  ['cover a tunnel on a known route even then', read({ ...CALM, trouble: -2 }, 400), [734, 1101, 1651, 2477]],
])('the gaps between copies %s', (_, situation, gaps) => {
  expect([1, 2, 3, 4].map((copies) => delayOf(situation, { copies }))).toEqual(gaps)
})

test.each([
  [0, 3186],
  [500, 2686],
])('a slow route that was copied after %d ms waits until its first send is overdue', (age, ms) => {
  expect(delayOf(read(EAGER, 2000), { copies: 1, age })).toBe(ms)
})

test.each([
  ['a third copy leaves a turn after another call’s send', read(CALM, 400), { copies: 2, followedAfter: 900 }, 1700],
  ['a second does not', read(CALM, 400), { copies: 1, followedAfter: 900 }, 734],
  ['nor does a new route, which no answer would hasten', read(CALM), { copies: 2, followedAfter: 900 }, 1136],
  ['an answer to a later send ends the wait at the usual time', read(CALM, 400), { copies: 4, isOvertaken: true }, 769],
  ['and does not put off an early copy', read(EAGER, 800), { isOvertaken: true }, 320],
])('among other calls, %s', (_, situation, silence, ms) => {
  expect(delayOf(situation, silence)).toBe(ms)
})
