/** Each rule takes a played story's record, and returns what breaks it. A ticket's `call` names its write's id. */

const DAY = 24 * 3600_000
/** Writes made with no account pass to the first one. */
const ownerOf = ({ account = 'ann' }) => account
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other)
const answerOf = ({ end }, orders) => orders[end?.result?.order]
const placedBy = ({ id }, orders) => orders.filter((order) => order.id === id)
const senderOf = ({ id, number }, sends) => sends.find((send) => send.id === id && send.number === number)

function intentOf(order, sends) {
  const { item, guard } = order.data
  const send = senderOf(order, sends)
  if (guard === 'none' || guard === 'queue') return order.id
  // A key that was used with no account is another key once its write has ended.
  return JSON.stringify([guard === 'key' ? send.account : ownerOf(send), guard, guard === 'data' && item])
}

/** Whether the app had stopped guarding against `first` when `later` was sent. */
function wasReleased(first, later, { calls, orders, sends, dismissals }) {
  const sentAt = senderOf(later, sends).at
  const begun = calls.filter((call) => call.at < sentAt)
  const hasLapsed = ({ time, at }) => begun.some((call) => call.at > at && call.time - time > DAY)
  return (
    calls.some((call) => answerOf(call, orders) === first && call.endedAt < sentAt) ||
    dismissals.some((one) => one.id === first.id && one.at < sentAt && (one.status === 'applied' || hasLapsed(one)))
  )
}

export const RULES = {
  'an intent is not placed again before its first order has been heard of': (record) =>
    record.orders.filter((later) =>
      record.orders.some(
        (first) =>
          first.at < later.at &&
          intentOf(first, record.sends) === intentOf(later, record.sends) &&
          (/key|queue|none/.test(first.data.guard) || !wasReleased(first, later, record)),
      ),
    ),

  'applied is only shown of a write whose own data was placed': ({ sightings, orders }) =>
    sightings.filter(({ status, id, data, result, at }) => {
      const order = orders[result?.order] ?? placedBy({ id }, orders)[0]
      return status === 'applied' && !(order?.at < at && isSame(order.data, data))
    }),

  'a write that is shown as not-applied, or is taken back, is never placed': ({ sightings, dismissals, orders }) =>
    [
      ...sightings.filter(({ status }) => status === 'not-applied'),
      ...dismissals.filter(({ status }) => status === 'queued'),
    ].filter((write) => placedBy(write, orders).length),

  'a caller who is told not-applied has placed nothing, with that call or an earlier one for its write': ({
    calls,
    orders,
  }) =>
    calls.filter(
      ({ end, send }) =>
        end?.outcome === 'not-applied' && send && placedBy(send, orders).some(({ number }) => number <= send.number),
    ),

  'a success is of the caller’s own data, and is a duplicate exactly when another call placed it': ({
    calls,
    orders,
  }) =>
    calls.filter((call) => {
      if (!call.end || call.end.code) return false
      const { id, number, data } = answerOf(call, orders)
      const isOwn = call.send?.id === id && call.send.number === number
      return !isSame(data, call.data) || (!call.end.shared && call.end.duplicate === isOwn)
    }),

  'every order is told, shown, delivered or dismissed': ({ calls, orders, sightings, dismissals, listed }) =>
    orders.filter((order) => {
      const isIts = ({ id }) => id === order.id
      const isDelivered = order.data.guard === 'queue' && !listed.some(isIts)
      const isShown = sightings.some((write) => isIts(write) && write.status === 'applied')
      return !(
        isDelivered ||
        isShown ||
        dismissals.some(isIts) ||
        calls.some((call) => answerOf(call, orders) === order)
      )
    }),

  'a queued write that has left the list by itself was placed': ({ queued, orders, dismissals, listed }) =>
    queued.filter((write) => ![...orders, ...dismissals, ...listed].some(({ id }) => id === write.id)),

  'queued writes are placed in order, unless one was given up on': ({ queued, orders, dismissals, listed }) => {
    const placed = queued.filter((write) => placedBy(write, orders).length)
    const kept = placed.filter((write) => ![...dismissals, ...listed].some(({ id }) => id === write.id))
    const timeOf = (write) => placedBy(write, orders)[0].at
    return kept.filter((write, index) =>
      placed
        .slice(placed.indexOf(kept[index]) + 1)
        .some((later) => ownerOf(later) === ownerOf(write) && timeOf(later) < timeOf(write)),
    )
  },

  'a write is sent and listed under one account only': ({ sends, sightings, queued }) =>
    [...sends, ...sightings.filter(({ status }) => status === 'queued')].filter((one, _index, all) =>
      [...queued, ...all].some((other) => other.id === one.id && ownerOf(other) !== ownerOf(one)),
    ),

  'nothing is unknown once the network is back, unless the clock was set back': ({ listed, steps }) =>
    listed.filter(
      ({ status, error }) =>
        !/applied/.test(status) &&
        !(error?.code === 'TIMEOUT' && steps.some((step) => step.do === 'jump' && step.ms < 0)),
    ),

  'no timer or listener is left': ({ left }) => Object.entries(left).filter(([, count]) => count),
}
