import fc from 'fast-check'
import { RULES } from './oracle'
import { play } from './play'
import { story } from './story'

// For a longer search: STORIES=20000 SEED=7 npx jest test/client/property --testTimeout 3000000
const { STORIES = 600, SEED = 1 } = process.env

test('the contract holds under random calls, faults, cancels, account changes and relaunches', async () => {
  const reached = new Set()
  const holds = fc.asyncProperty(story, async (steps) => {
    const record = await play(steps)
    for (const [rule, breaches] of Object.entries(RULES)) expect({ [rule]: breaches(record) }).toEqual({ [rule]: [] })
    for (const { end = {} } of record.calls)
      for (const mark of [end.code, end.outcome, ...['stale', 'shared', 'replayed'].filter((flag) => end[flag])])
        reached.add(mark)
  })
  await fc.assert(holds, { seed: Number(SEED), numRuns: Number(STORIES), includeErrorInReport: true })

  // The rules prove nothing about endings that no story reached.
  const endings = 'stale shared replayed not-applied unknown applied BUSY BUSINESS CANCELLED NETWORK TIMEOUT'.split(' ')
  expect([...reached]).toEqual(expect.arrayContaining(endings))
})
