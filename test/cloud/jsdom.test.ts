/** @jest-environment jsdom */
import { start } from './harness'

afterEach(() => jest.useRealTimers())

test('the cloud works under jsdom with fake timers, and follows their clock when told to', async () => {
  jest.useFakeTimers({ now: Date.parse('2030-01-01T00:00:00Z') })
  const cloud = await start({ collections: { goods: [{ _id: 'a', made: new Date(5) }] }, clock: Date })
  const stamp = async ({ db }) => {
    await db
      .collection('goods')
      .where({ made: new Date(5) })
      .update({ data: { sold: db.serverDate() } })
    return [new Date().getFullYear(), new Date(Date.now()).getFullYear(), new Date(0).getFullYear()]
  }

  await expect(cloud.run(stamp, null, { fault: { killBefore: 1, coldStart: 5 } })).rejects.toBeInstanceOf(Error)
  jest.advanceTimersByTime(60_000)
  expect(await cloud.run(stamp)).toStrictEqual([2030, 2030, 1970])
  expect(await cloud.read('goods')).toStrictEqual([{ _id: 'a', made: new Date(5), sold: new Date() }])
  await cloud.close()
  expect(jest.getTimerCount()).toBe(0)
})
