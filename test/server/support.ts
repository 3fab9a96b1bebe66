import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { createLocalCloud } from 'wx-db-service/testing'
import { FIELD } from '../../miniprogram/db-service/protocol/wire'

export const RECEIPTS = 'db_service_receipts'
export const MODES = ['exactlyOnce', 'atMostOnce']
export const fresh = () => randomUUID()

export async function until(holds) {
  while (!holds()) await new Promise((resolve) => setTimeout(resolve, 2))
}

export const ticket = (token, fields = {}) => ({
  [FIELD]: { v: 1, token, call: 'first', resend: false, earlier: [], ...fields },
})
/** For a ticket whose call waits out a conflict in the function, as a 0.1.0 client's does. */
export const PATIENT = { earlier: undefined }
export const question = (token, calls, fields = {}) => ({ [FIELD]: { v: 2, token, calls, ...fields } })

export const functionsRoot = join(__dirname, 'functions')
export const startCloud = (options) =>
  createLocalCloud({ functionsRoot, timeLimit: { handlers: 20_000, existing: 60_000, script: 60_000 }, ...options })

/** A cloud for one test. */
export async function inCloud(options, use) {
  const cloud = await startCloud({ collections: {}, ...options })
  try {
    return await use(cloud)
  } finally {
    await cloud.close()
  }
}

/** One cloud for a test file, spoken to in the wire format. `skip` moves its clock on. */
export function useCloud(collections, options = {}) {
  let skipped = 0
  const world = {
    cloud: undefined,
    skip: (ms) => void (skipped += ms),
    call: async (name, data, caller?) => (await world.cloud.callFunction({ name, data }, caller)).result,
    /** The documents of a collection that have these fields. */
    find: async (collection, fields) =>
      (await world.cloud.read(collection)).filter((row) =>
        Object.keys(fields).every((key) => row[key] === fields[key]),
      ),
    async trips(run) {
      const before = world.cloud.requests.count
      await run()
      return world.cloud.requests.count - before
    },
    /** Resolves once a request made after now matches. */
    async sees(matches) {
      const before = world.cloud.requests.count
      const since = () => world.cloud.requests.log.reverse().slice(0, world.cloud.requests.count - before)
      await until(() => since().some(matches))
    },
  }
  beforeAll(async () => {
    const clock = { now: () => Date.now() + skipped }
    world.cloud = await startCloud({ collections, maxInstances: 4, clock, ...options })
  })
  afterAll(() => world.cloud.close())
  return world
}

/** A cloud with the `handlers` function, whose every effect is a row with the test's own tag. */
export function useHandlers() {
  const world = useCloud({ rows: [{ _id: 'taken', n: 0, name: 'text' }], [RECEIPTS]: [] })
  let tag
  beforeEach(() => void (tag = fresh()))
  return Object.assign(world, {
    tag: () => tag,
    rows: () => world.find('rows', { tag }),
    /** Sends under the test's token. */
    send: (action, data = {}, { call = 'first', resend = false, fields = {}, ...caller } = {}) =>
      world.call('handlers', { action, tag, ...data, ...ticket(tag, { call, resend, ...fields }) }, caller),
    sendPlain: (action, data = {}, caller?) => world.call('handlers', { action, tag, ...data }, caller),
  })
}
