import fc from 'fast-check'
import uniqBy from 'lodash/uniqBy'
import { deduped } from '../client/scripted-server'
import { createStage, faultsOf, holdsFor, stepsOf } from './stories'

const PAGE_SIZE = 3
const id = fc.integer({ min: 1, max: 24 })

const story = fc.record({
  ids: fc.uniqueArray(id, { size: 'max', maxLength: 20 }),
  isNumbered: fc.boolean(),
  prefetch: fc.boolean(),
  cache: fc.constantFrom(false, true, { ttl: 60_000 }),
  faults: faultsOf({ error: -504002, delay: 50 }),
  steps: stepsOf({
    more: [9],
    // The server filters after paging, so `every: 5` leaves many pages empty.
    load: [2, { every: fc.constantFrom(1, 1, 2, 5) }],
    reload: [2],
    invalidate: [3],
    hide: [1],
    show: [1],
    network: [1, { isOnline: fc.boolean() }],
    insert: [2, { id }],
    drop: [2, { id }],
    remove: [2, { id }],
  }),
})

/**
 * The model: what a list shows is a chain of the server's own answers, which starts at the top and follows each cursor,
 * with no page older than the first, less repeated and removed rows. Returns the lengths of the chains that fit.
 */
function chainsOf(answers, { items, hasMore }, every, removed) {
  const shown = items.map(({ _id, serial }) => `${_id}@${serial}`).join()
  const lengths = []
  function extend(chain) {
    const rows = uniqBy(
      chain.flatMap((answer) => answer.rows),
      '_id',
    ).filter(({ _id }) => !removed.has(_id))
    const text = rows.map(({ _id, serial }) => `${_id}@${serial}`).join()
    const last = chain.at(-1)
    if (!shown.startsWith(text)) return
    if (last && text === shown && hasMore === (last.next !== null)) lengths.push(chain.length)
    const followers = answers.filter(
      (answer) =>
        answer.every === every && answer.from === (last ? last.next : 0) && !(answer.serial < chain[0]?.serial),
    )
    // Answers that add nothing differ only in their age, and the oldest allows the most.
    const isIdle = (answer) => answer.rows.every(({ _id }) => removed.has(_id) || rows.some((row) => row._id === _id))
    for (const answer of uniqBy(followers, (one) => (isIdle(one) ? `to ${one.next}` : one.serial)))
      extend([...chain, answer])
  }
  extend([])
  return lengths
}

async function play({ ids, isNumbered, prefetch, cache, faults, steps }) {
  const [stored, removed, answers, breaches] = [new Set<number>(ids), new Set(), [], []]
  const sorted = () => [...stored].sort((one, other) => one - other)
  let [every, depth, deepest, unresolved, reloading, outdatedAt] = [1, 0, 0, 0, 0, 0]

  function list({ every, from = 0 }) {
    const rest = isNumbered ? sorted().slice(from * PAGE_SIZE) : sorted().filter((_id) => _id > from)
    const serial = answers.length
    const taken = rest.slice(0, PAGE_SIZE)
    const next = rest.length <= PAGE_SIZE ? null : isNumbered ? from + 1 : taken.at(-1)
    const rows = taken.filter((_id) => _id % every === 0).map((_id) => ({ _id, serial }))
    answers.push({ serial, every, from, rows, next })
    return { rows, next }
  }
  const remove = deduped(({ id }) => (stored.delete(id), { status: 'done' }))
  const stage = createStage({ list, remove }, faults)
  const { faults: weather } = stage.phone
  stage.phone.faults = (send) => (send.name === 'list' ? weather(send) : { delay: 200 })

  const page = stage.open(({ list: state }) => {
    if (!state.result) return void ((depth || state.items.length) && breaches.push(['lost its pages', state]))
    const lengths = chainsOf(answers, state, every, removed)
    if (!lengths.length) breaches.push(['is no chain of answers', structuredClone(state)])
    const mayShrink = !state.hasMore || (reloading && state.status === 'success')
    if (Math.max(...lengths) < depth && !mayShrink) breaches.push(['lost its place', structuredClone(state)])
    depth = Math.min(...lengths)
    deepest = Math.max(deepest, depth)
  })
  const options = {
    cache,
    paging: { items: ({ rows }) => rows, next: ({ next }, data) => next && { ...data, from: next }, prefetch },
    optimistic: (rows, { data }) => rows.filter(({ _id }) => _id !== data.id),
  }

  function follow(promise, isFromTop?) {
    unresolved++
    if (isFromTop) reloading++
    void promise.then(() => (unresolved--, isFromTop && reloading--))
  }
  const actions = {
    load(step) {
      ;[every, depth] = [step.every, 0]
      follow(page.dbLoad('list', 'list', { every }, options), true)
    },
    more: () => follow(page.dbLoadMore('list')),
    reload: () => follow(page.dbReload('list'), true),
    invalidate() {
      outdatedAt = answers.length
      stage.db.invalidate('list')
    },
    hide: () => page.hide(),
    show: () => page.show(),
    network: ({ isOnline }) => stage.phone.setOnline(isOnline),
    insert: ({ id }) => removed.has(id) || stored.add(id),
    drop: ({ id }) => stored.delete(id),
    remove({ id }) {
      removed.add(id)
      void stage.db.dbEnqueue('remove', { id })
    },
  }

  actions.load({ every })
  for (const step of steps) {
    actions[step.kind](step)
    await stage.pass(step.wait)
  }
  await stage.calm()
  const state = () => page.data.list
  expect({ breaches, unresolved, status: state().status }).toEqual({ breaches: [], unresolved: 0, status: 'success' })
  expect(state().items.filter(({ serial }) => serial < outdatedAt)).toEqual([])

  // From wherever it is, a refresh and some scrolling show the whole list.
  actions.invalidate()
  for (let turn = 0; turn < 10; turn++) await stage.pass(1000).then(actions.more)
  await stage.pass(1000)
  expect(state().items.map(({ _id }) => _id)).toEqual(sorted().filter((_id) => _id % every === 0))
  expect([breaches, state().hasMore]).toEqual([[], false])
  await stage.close()
  return deepest
}

test('a list is always a chain of the answers to its arguments, and keeps its place, in any order of events', async () => {
  const depths = []
  await holdsFor(story, async (steps) => void depths.push(await play(steps)))
  expect(Math.max(...depths)).toBeGreaterThan(4)
})
