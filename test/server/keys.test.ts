import { MODES, question, RECEIPTS, ticket, useHandlers } from './support'

const world = useHandlers()
const { sendPlain, rows } = world
const owner = (account, phone = 'phone-1') => ({ owner: { account, phone } })
const NO_OWNER = { earlier: undefined }
const FORWARDED = { source: 'wx_client,scf' }
const NOTIFIER = { source: 'wx_paycallback' }

describe.each(MODES)('an idempotencyKey under %s', (mode) => {
  /** Sends the test's key once for each of `senders`, and returns whose answer each got. */
  async function answers(senders, caller = {}) {
    const results = []
    for (const [value, { data, ...fields }] of senders.entries()) {
      const sent = { value, ...data, ...ticket(world.tag(), { call: `call-${value}`, ...fields }) }
      results.push((await sendPlain(mode, sent, caller)).result)
    }
    expect(await rows()).toHaveLength(new Set(results).size)
    return results
  }
  const from = (openId) => ({ data: { userInfo: { openId } } })

  test('is another key under each account, and spans a user’s phones', async () => {
    const senders = [owner('ann'), owner('bo'), owner(''), owner('bo', 'phone-2'), owner('', 'phone-2'), owner('ann')]
    expect(await answers(senders)).toEqual([0, 1, 2, 1, 2, 0])
  })

  test('behind a forwarding function, goes by account, and by phone only when there is none', async () => {
    const senders = [owner('ann'), owner('bo'), owner('ann', 'phone-2'), owner(''), owner('', 'phone-2'), owner('')]
    expect(await answers(senders, FORWARDED)).toEqual([0, 1, 0, 3, 4, 3])
  })

  test('behind a forwarding function, goes by the user whom it passes on', async () => {
    const senders = [
      { ...NO_OWNER, ...from('ann') },
      { ...NO_OWNER, ...from('bo') },
      { ...owner('', 'phone-2'), ...from('bo') },
      { ...owner('member'), ...from('ann') },
    ]
    expect(await answers(senders, FORWARDED)).toEqual([0, 1, 1, 0])
  })

  test('replays for a retry that carries an owner when the first call did not', async () => {
    expect(await answers([NO_OWNER, owner('ann')])).toEqual([0, 0])
  })

  test('is another key on each route', async () => {
    const on = (op, method?) => ({ ...owner(''), data: { op, method } })
    expect(await answers([on('pay', 'card'), on('refund'), on('pay', 'cash'), on('refund')])).toEqual([0, 1, 0, 1])
  })

  test('is not what a drawn token is: that guards whatever route its edited data names', async () => {
    expect(await answers([{ data: { op: 'deliver' } }, { data: { op: 'collect' } }])).toEqual([0, 0])
  })

  test('is barred for the account that asked, and for no other', async () => {
    await sendPlain(mode, question(world.tag(), ['first'], owner('ann')))
    expect(await sendPlain(mode, ticket(world.tag(), owner('bo')))).toMatchObject({ status: 'done' })
    expect(await sendPlain(mode, ticket(world.tag(), owner('ann')))).toMatchObject({ status: 'barred' })
  })
})

test('a receipt that shows the way to another account’s outlives that one', async () => {
  const send = (call) => sendPlain('exactlyOnce', ticket(world.tag(), { call, ...owner(call) }))
  const expiry = async (call) => (await world.find(RECEIPTS, { call }))[0].expiresAt.getTime()
  await send('early')
  world.skip(3 * 24 * 3600_000)
  await send('late')
  expect(await expiry('early')).toBeGreaterThan(await expiry('late'))
})

test('two wrapped routes keep one key apart, whatever field their router reads', async () => {
  const call = (step) => world.call('handlers', { step, tag: world.tag(), key: world.tag() }, NOTIFIER)
  const results = [await call('pay'), await call('refund'), await call('refund'), await call('pay')]
  expect(results).toEqual(['paid', 'refunded', 'refunded', 'paid'])
  expect(await rows()).toHaveLength(2)
})

describe.each(['shared', 'sharedAtMostOnce'])('options.sharedKey (%s)', (action) => {
  const page = (token, openid) =>
    sendPlain(action, { key: world.tag(), value: token, ...ticket(world.tag() + token) }, { openid })
  const notify = () => sendPlain(action, { key: world.tag(), value: 'notified' }, NOTIFIER)

  test('gives pages the answer of the notification before them', async () => {
    await notify()
    expect([await page('a', 'ann'), await page('b', 'bo')]).toMatchObject([
      { result: 'notified' },
      { result: 'notified' },
    ])
    expect(await rows()).toHaveLength(1)
  })

  test('gives a notification the answer of the page before it', async () => {
    await page('a', 'ann')
    expect([await notify(), (await page('b', 'ann')).result]).toEqual(['a', 'a'])
    expect(await rows()).toHaveLength(1)
  })
})

test('options.key is each caller’s own unless it is shared', async () => {
  for (const openid of ['ann', 'bo', 'ann']) await sendPlain('exactlyOnce', { key: world.tag() }, { openid })
  expect(await rows()).toHaveLength(2)
})
