import { createClock } from '@sinonjs/fake-timers'
import { createPhone, createRealm, inlineCloud } from 'wx-db-service/testing'
import { FIELD } from '../../../../miniprogram/db-service/protocol/wire'
import { fillStorage } from '../../../../tools/soak/storage'
import { deduped, refusal } from '../../scripted-server'

const GUARDS = { data: {}, lock: { lock: 'cart' }, key: { idempotencyKey: 'K' }, none: { lock: false } }
const LONG_ENOUGH = 20 * 60_000

/**
 * Plays a story on the built client, and then gives it a healthy network. It records what callers are told, what the
 * list shows, what is sent and what the cloud places. Each `at` is a place in one order of events.
 */
export async function play({ seed, isSignedIn, steps, faults }) {
  const [calls, queued, sends, orders, sightings, dismissals] = [[], [], [], [], [], []]
  const is = { online: true, shown: true, full: false }
  let [moment, account, skew] = [0, isSignedIn ? 'ann' : undefined, 0]
  let db, ownClient, stopWatching

  const shop = deduped((data, { call }) => {
    if (data.item === 'gone') return refusal('SOLD_OUT', '已售罄')
    const [id, number] = call.split('.')
    return { status: 'done', result: { order: orders.push({ id, number: Number(number), data, at: ++moment }) - 1 } }
  })
  const clock = createClock(Date.UTC(2026, 0, 1))
  const phone = createPhone(inlineCloud({ shop }), { clock: { ...clock, Date: { now: () => clock.now + skew } } })
  const weather = [...faults]
  phone.faults = () => weather.shift()
  const { callFunction } = phone.wx.cloud
  phone.wx.cloud.callFunction = (request) => {
    const [id, number] = request.data[FIELD].call?.split('.') ?? []
    if (id) sends.push({ id, number: Number(number), account, at: ++moment })
    return callFunction(request)
  }

  const see = (list) => (list.forEach((write) => sightings.push({ ...write, account, at: ++moment })), list)
  const look = () => see(db.pendingWrites())

  function launch() {
    db = createRealm(phone, { seed }).load(require.resolve('wx-db-service'))
    db.configure({ account })
    ownClient = db.createClient()
    stopWatching &&= db.watchWrites(see)
  }

  const actions = {
    order({ item, guard, deadline, isOwnClient }) {
      const cancelToken = db.createCancelToken()
      const call = { account, at: ++moment, time: phone.now(), cancelToken, data: { item, guard } }
      const options = { idempotent: 'token', ...GUARDS[guard], deadline, cancelToken }
      const note = (end) => Object.assign(call, { end, endedAt: ++moment })
      const sent = sends.length
      ;(isOwnClient ? ownClient : db).dbRequest('shop', call.data, options).then(note, note)
      calls.push(Object.assign(call, { send: sends[sent] }))
    },
    async enqueue({ item, expiresIn }) {
      const { id } = await db.dbEnqueue('shop', { item, guard: 'queue' }, { expiresIn }).catch((error) => error)
      if (id) queued.push({ id, account })
    },
    settle({ index }) {
      const write = look().at(-1 - index)
      if (write) db.settleWrite(write.id).then((ended) => see([ended]), String)
    },
    dismiss({ index }) {
      const write = look().at(-1 - index)
      if (write && db.dismissWrite(write.id)) dismissals.push({ ...write, at: ++moment, time: phone.now() })
    },
    cancel: ({ index }) => calls.at(-1 - index)?.cancelToken.cancel(),
    wait: ({ ms }) => clock.tickAsync(ms),
    jump: ({ ms }) => (skew += ms),
    account: () => db.configure({ account: (account = account === 'ann' ? 'bob' : 'ann') }),
    network: () => phone.setOnline((is.online = !is.online)),
    screen() {
      is.shown = !is.shown
      if (is.shown) phone.show()
      else phone.hide()
    },
    storage() {
      is.full = !is.full
      if (is.full) fillStorage(phone.storage)
      else phone.storage.delete('app')
    },
    watch: () => (stopWatching = stopWatching ? void stopWatching() : db.watchWrites(see)),
    relaunch() {
      // The old launch's code must not run again.
      for (const call of calls) call.cancelToken = { cancel() {} }
      phone.relaunch()
      is.shown = true
      launch()
    },
  }

  launch()
  await clock.tickAsync(0)
  for (const step of steps) {
    // Nobody taps in an app that is in the background.
    if (!is.shown && !/wait|jump|network|screen|relaunch/.test(step.do)) actions.screen()
    await actions[step.do](step)
    await clock.tickAsync(0)
    look()
  }

  weather.length = 0
  if (!is.online) actions.network()
  if (!stopWatching) actions.watch()
  await clock.tickAsync(0)
  actions.relaunch()
  const listed = []
  for (let accounts = 0; accounts < 2; accounts++) {
    actions.account()
    await clock.tickAsync(LONG_ENOUGH)
    listed.push(...look())
  }
  const left = { timers: phone.timerCount(), listeners: phone.listenerCount() }
  return { calls, queued, sends, orders, sightings, dismissals, listed, left, steps }
}
