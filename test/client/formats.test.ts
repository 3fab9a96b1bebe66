import {
  CRASH,
  FRESH,
  READ,
  START,
  TOKEN,
  db,
  functions,
  pass,
  phone,
  run,
  runUnder,
  times,
  tokens,
  useWorld,
} from './world'
import { reply } from './scripted-server'

// Phones hold these very keys and texts. If a test here fails, raise the format's version and migrate: do not edit it.

useWorld()

const TEA = { item: '茶' }
const CHECKOUT = { ...TOKEN, lock: 'checkout' }
const TOKEN_OF_TEA = 'dbs:token1:76129354_2102795966'
const TOKEN_OF_CHECKOUT = 'dbs:token1:-862273902_1680210016'
const LATEST_ORDER = 'dbs:latest1:-41855683_-804992176'

/** Fills storage before the client's first use. */
function launchWith(entries) {
  for (const [key, value] of Object.entries(entries)) phone.storage.set(key, JSON.stringify(value))
  db.configure({ account: 'ann', env: 'prod' })
}

describe('version 1 opens', () => {
  test.each([
    [TOKEN_OF_TEA, TOKEN],
    [TOKEN_OF_CHECKOUT, CHECKOUT],
  ])('the pending token in %s, which no other write has followed', async (key, options) => {
    launchWith({ [key]: { token: 'stored', sentAt: 1767225600000 }, [LATEST_ORDER]: 'stored' })
    functions.order = () => reply({ status: 'done', result: 'first', replay: { call: 'earlier', sameData: true } })
    expect(await run('order', TEA, options)).toMatchObject({ result: 'first', replayed: true })
    expect(tokens()).toEqual(['stored'])
  })

  test('a fresh cache entry', async () => {
    launchWith({
      'dbs:edition1:': '1767225600000-0.425796952098608-0.99482294567860664',
      'dbs:edition1:read': '1767225600000-0.45527112716808915-0.488788317423313864',
      'dbs:cache1:1503634072_1656281336,172,1':
        '{"result":{"city":"上海","run":1},"cachedAt":1767225600000,"edition":"1469044730_-1711218293"}',
    })
    const response = await run('read', { city: '上海' }, FRESH)
    expect(response).toMatchObject({ result: { city: '上海', run: 1 }, cachedAt: START, attempts: 0 })
  })

  test('a route’s pace', async () => {
    launchWith({
      'dbs:pace1': { rescued: 0.03, routes: [['prod,read,,,,,,', { samples: 20, mean: 4.6, spread: 0.1 }]] },
    })
    await pass()
    phone.script('lose-request')
    await run('read', {}, READ)
    expect(times()[1]).toBeLessThan(500)
  })
})

test('version 1 is what is written', async () => {
  launchWith({})
  await runUnder(CRASH, 'order', TEA, TOKEN)
  await runUnder(CRASH, 'order', TEA, CHECKOUT)
  await run('read', { city: '上海' }, FRESH)
  const [text, number] = [expect.any(String), expect.any(Number)]
  expect(Object.fromEntries([...phone.storage].map(([key, json]) => [key, JSON.parse(json)]))).toEqual({
    [TOKEN_OF_TEA]: { token: tokens()[0], sentAt: START },
    [TOKEN_OF_CHECKOUT]: { token: tokens()[1], sentAt: START },
    [LATEST_ORDER]: tokens()[1],
    'dbs:edition1:': text,
    'dbs:edition1:read': text,
    'dbs:cache1:1503634072_1656281336,172,1': expect.stringMatching(
      /^{"result":{"city":"上海","run":1},"cachedAt":1767225600000,"edition":"[-\d_]+"}$/,
    ),
    'dbs:pace1': {
      rescued: number,
      routes: expect.arrayContaining([['prod,read,,,,,,', { samples: 1, mean: number, spread: number }]]),
    },
  })
})
