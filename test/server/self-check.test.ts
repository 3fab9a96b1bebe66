import { resolve } from 'node:path'
import { ASSUMPTIONS } from '../../testing/cloud/types'
import { inCloud } from './support'

const OWNER = { source: 'wx_unknown' }
const SAMPLE = { functionsRoot: resolve('cloudfunctions'), timeLimit: 60_000, maxInstances: 1 }

/** As the manual says: a call from the app, then one from the console. */
const report = (options, call = { name: 'checkPlatform' }) =>
  inCloud(options, async (cloud) => {
    await expect(cloud.callFunction(call)).rejects.toThrow('for the app’s owner')
    const { result } = await cloud.callFunction(call, OWNER)
    expect(await cloud.read('db_service_check')).toEqual([])
    return result
  })

const named = ({ checks }, wanted) => checks.filter(({ status }) => status === wanted).map(({ name }) => name)

test.each([{}, { callVariables: 'environ', missingDocument: 'error' }])(
  'every line passes on the platform %j',
  async (options) => {
    const result = await report({ ...SAMPLE, ...options })
    expect(result.checks.filter(({ status }) => status !== 'pass')).toEqual([])
    expect([result.ok, result.checks.length]).toEqual([true, 12])
  },
)

test.each(ASSUMPTIONS)('a cloud that breaks %s turns that line red', async (assumption) => {
  const result = await report({ ...SAMPLE, broken: [assumption] })
  expect(named(result, 'fail')).toContain(assumption)
  expect([result.ok, named(result, 'pass').length > 8]).toEqual([false, true])
})

test.each(['commit', 'missing', 'document-size', 'operations', 'call-facts'])(
  'tampering with %s turns that line red',
  async (tamper) => {
    expect(named(await report({ timeLimit: 60_000 }, { name: 'tampered', data: { tamper } }), 'fail')).toContain(tamper)
  },
)

test('what does not fit in the time limit is reported as not checked', async () => {
  const result = await report({ ...SAMPLE, timeLimit: 3000, latency: 30 })
  expect([named(result, 'fail'), named(result, 'not-checked')]).toEqual([[], expect.arrayContaining(['operations'])])
})

test('a user’s call, direct or forwarded, makes no database request', () =>
  inCloud(SAMPLE, async (cloud) => {
    for (const source of ['wx_client', 'wx_client,scf', 'web_client'])
      await expect(cloud.callFunction({ name: 'checkPlatform' }, { source })).rejects.toThrow('for the app’s owner')
    expect(cloud.requests.count).toBe(0)
  }))
