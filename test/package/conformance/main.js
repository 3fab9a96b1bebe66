/* global CLIENT_SOURCE, TIMER_BASED, print */
/** Runs in the jsc shell: each case on a new phone and a virtual clock. Prints the observations as JSON. */
const { createClock } = require('@sinonjs/fake-timers')
const { createPhone, inlineCloud } = require('../../../testing/phone')
const { withReceipts } = require('../../../tools/bench/model/receipts')
const { cases } = require('./cases')

const nextTask = setTimeout
const clock = createClock(Date.UTC(2027, 0, 1))
const observed = {}
let leaks

globalThis.Date = clock.Date
globalThis.console = { error: (error) => leaks.push(`logged ${error}`), warn() {} }
if (TIMER_BASED) {
  globalThis.Promise = require('promise-polyfill/lib/index.js')
  Promise._immediateFn = (reaction) => clock.setTimeout(reaction, 0)
  Promise._unhandledRejectionFn = (error) => leaks.push(`unhandled ${error}`)
}

/** A copy of the client that holds nothing in memory. */
function launch() {
  const module = { exports: {} }
  new Function('module', 'exports', CLIENT_SOURCE)(module, module.exports)
  return module.exports
}

function start({ name, play }) {
  const orders = []
  const createOrder = withReceipts(clock, (order) => (orders.push(order.id), order))
  const phone = createPhone(inlineCloud({ echo: (event) => event, createOrder }), { clock })
  const sleep = (ms) => new Promise((resolve) => clock.setTimeout(resolve, ms))
  phone.faults = () => ({ delay: 50, replyDelay: 300 })
  Object.assign(globalThis, phone.timers, { wx: phone.wx })
  leaks = []
  observed[name] = { saw: 'no end', leaks }

  play({ ...launch(), launch, phone, orders, sleep }).then(
    (saw) => (observed[name].saw = saw),
    (error) => (observed[name].saw = `threw ${error}`),
  )
  return phone
}

/** One virtual timer for each real task, so that native promises settle in between. */
function step(index, phone) {
  nextTask(() => {
    if (clock.countTimers()) {
      clock.next()
      return step(index, phone)
    }
    if (phone.listenerCount()) leaks.push('a listener')
    if (index + 1 < cases.length) step(index + 1, start(cases[index + 1]))
    else print(JSON.stringify(observed))
  }, 0)
}

step(0, start(cases[0]))
