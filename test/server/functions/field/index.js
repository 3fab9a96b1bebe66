/** Handlers as shops and booking apps write them. */
const { atMostOnce, BusinessError, exactlyOnce } = require('wx-db-service/server')
const { cloud, routed } = require('../sdk')

const debit = exactlyOnce(cloud, async ({ amount }, { db, openid }) => {
  const wallet = db.collection('wallets').doc(openid)
  await wallet.update({ data: { balance: db.command.inc(-amount) } })
  return (await wallet.get()).data.balance
})

exports.main = routed({
  book: exactlyOnce(cloud, async ({ slot }, { db, openid }) => {
    const place = db.collection('slots').doc(slot)
    if ((await place.get()).data.takenBy) throw new BusinessError('SLOT_TAKEN', '该时段已被预约')
    await place.update({ data: { takenBy: openid } })
    return (await db.collection('bookings').add({ data: { slot, openid } }))._id
  }),

  storeEvent: exactlyOnce(cloud, async (event, { db }) => {
    await db.collection('forms').add({ data: event })
  }),

  editInput: exactlyOnce(cloud, async (event, { db }) => {
    event.form.savedAt = Math.random()
    delete event.draft
    return (await db.collection('forms').add({ data: event.form }))._id
  }),

  // With no time to spare, the wait for a lock passes on the phone's virtual clock and not in the function.
  debit: (event, context) => debit(event, { ...context, getRemainingTimeInMillis: () => 0 }),

  login: atMostOnce(cloud, async ({ code }) => {
    const db = cloud.database()
    const { stats } = await db.collection('codes').doc(code).remove()
    if (!stats.removed) throw new BusinessError('CODE_USED', '登录凭证已失效')
    return { session: (await db.collection('sessions').add({ data: { code } }))._id }
  }),

  paid: exactlyOnce(
    cloud,
    async ({ payer, totalFee }, { db }) => {
      await db
        .collection('wallets')
        .doc(payer)
        .update({ data: { balance: db.command.inc(totalFee) } })
      return { errcode: 0 }
    },
    { key: (event) => event.outTradeNo },
  ),
})
