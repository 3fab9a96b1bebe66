import { atMost, type Section } from '../report'
import { clientRig } from './rig'

const CALLS = 200_000
/** More distinct cached reads than the cache remembers anything of. */
const FILLING_CALLS = 12_000
/** Under 4 bytes a call: less than one pointer. */
const MOST_GROWTH_KB = 300

/** The heap over a long run of distinct calls of every kind, once the bounded cache has filled. */
export const measure: Section = async () => {
  const { client, runDueTimers } = clientRig(({ fail }) => {
    if (fail) throw new Error('cloud.callFunction:fail Error: errCode: -504002 functions execute fail | errMsg: no')
    return { rows: [1, 2, 3] }
  })
  client.configure({ onEvent: client.realtimeLog(), cacheBytes: 100_000 })
  const longLived = client.createCancelToken()

  const kinds = [
    (id: number) => client.dbRequest('getFeed', { id }, { idempotent: 'read', cancelToken: longLived }),
    (id: number) => client.dbRequest('getItem', { id }, { cache: true }),
    (id: number) => client.dbRequest('api', { action: `view-${id}` }, { idempotent: 'read' }),
    (id: number) => client.dbRequest('createOrder', { id }, { idempotent: 'token', lock: `cart-${id}` }),
    (id: number) => client.dbRequest('setName', { id }),
    (id: number) => client.dbRequest('getFeed', { id, fail: true }, { idempotent: 'read' }),
    (id: number) => client.dbTask('query', () => id, { idempotent: 'read', key: id }),
    (id: number) => {
      const cancelToken = client.createCancelToken()
      const call = client.dbRequest('search', { id }, { idempotent: 'read', cancelToken })
      cancelToken.cancel()
      return call
    },
  ]

  for (let id = 1; id <= FILLING_CALLS; id++) await client.dbRequest('getItem', { id: -id }, { cache: true })

  const marks: [calls: number, kilobytes: number][] = []
  for (let id = 1; id <= CALLS; id++) {
    await kinds[id % kinds.length]!(id).catch((error: { code?: string }) => {
      if (error.code !== 'FUNCTION_ERROR' && error.code !== 'CANCELLED') throw error as Error
    })
    if (id % 100 === 0) runDueTimers()
    if (id % (CALLS / 5)) continue
    await new Promise(setImmediate)
    gc!()
    marks.push([id, process.memoryUsage().heapUsed / 1024])
  }

  const growth = marks.map(([, kilobytes]) => Math.round(kilobytes - marks[0]![1]))
  const head = ['After calls', ...marks.map(([calls]) => calls.toLocaleString('en-US'))]
  return {
    tables: [{ id: 'memory', head, rows: [['Growth of the heap, KB', ...growth]] }],
    goals: [atMost('Growth of the heap, KB', growth.at(-1)!, MOST_GROWTH_KB)],
  }
}
