/** Handlers as apps have them: a module-level `db`, queries, and errors caught. Each works on the rows of one `tag`. */
const { cloud, sleep } = require('../sdk')

const db = cloud.database()
const _ = db.command
const goods = db.collection('goods')
const orders = db.collection('orders')

const caught = (handler) => async (event, context) => {
  try {
    return { ok: true, data: await handler(event, context) }
  } catch (error) {
    return { ok: false, error: error.message }
  }
}

const sell = (tag, source = db) =>
  source
    .collection('goods')
    .doc(tag)
    .update({ data: { stock: _.inc(-1) } })
const order = (tag, fields) => orders.add({ data: { tag, by: cloud.getWXContext().OPENID, ...fields } })

module.exports = {
  byId: caught(async ({ tag }) => {
    if ((await goods.doc(tag).get()).data.stock < 1) return 'sold out'
    await sell(tag)
    await order(tag)
  }),

  conditional: caught(async ({ tag }) => {
    const { stats } = await goods.where({ tag, stock: _.gte(1) }).update({ data: { stock: _.inc(-1) } })
    if (!stats.updated) return 'sold out'
    await order(tag)
  }),

  readThenWrite: caught(async ({ tag }) => {
    const [item] = (await goods.where({ tag }).get()).data
    if (item.stock < 1) return 'sold out'
    await order(tag, { number: (await orders.where({ tag }).count()).total + 1 })
    await goods.doc(item._id).update({ data: { stock: item.stock - 1 } })
  }),

  ownTransaction: caught(({ tag }) =>
    db.runTransaction(async (transaction) => {
      await transaction.collection('orders').add({ data: { tag } })
      await sell(tag, transaction)
      if ((await transaction.collection('goods').doc(tag).get()).data.stock < 0) await transaction.rollback('sold out')
    }),
  ),

  async unawaited({ tag }) {
    ;[tag].forEach(async (id) => {
      if ((await goods.doc(id).get()).data.stock < 1) return
      await sell(id)
      await sleep(5)
      await order(id)
    })
    return 'taken'
  },

  callback({ tag }, context, callback) {
    goods
      .where({ _id: tag, stock: _.gt(0) })
      .update({ data: { stock: _.inc(-1) } })
      .then(({ stats }) => stats.updated && order(tag))
      .then(() => callback(null, context.function_name), callback)
  },

  book: caught(async ({ tag, slot, pause = 0 }) => {
    const { total } = await orders.where({ tag, slot, state: _.in(['held', 'paid']) }).count()
    await sleep(pause)
    if (total) return 'taken'
    await order(tag, { slot, state: Math.random() < 0.5 ? 'held' : 'paid' })
  }),

  bookUnlessOthers: caught(async ({ tag, user }) => {
    const { total } = await orders.where({ tag, user: _.neq(user) }).count()
    await sleep(30)
    if (!total) await order(tag, { user })
  }),

  bookRange: caught(async ({ tag, from, to }) => {
    const { data } = await orders.where({ tag, from: _.lt(to), to: _.gt(from) }).get()
    if (!data.length) await order(tag, { from, to })
  }),

  bookSeats: caught(async ({ tag, seats }) => {
    const { total } = await orders.where({ tag, seats: _.in(seats) }).count()
    if (!total) await order(tag, { seats })
  }),

  upsert: caught(async ({ tag }) => {
    const { stats } = await orders.where({ tag }).update({ data: { visits: _.inc(1) } })
    if (!stats.updated) await order(tag, { visits: 1 })
  }),

  upsertById: caught(async ({ tag }) => {
    const { total } = await orders.where({ _id: tag }).count()
    await (total ? orders.doc(tag).update({ data: { visits: _.inc(1) } }) : order(tag, { _id: tag, visits: 1 }))
  }),

  async duplicateId({ tag }) {
    await order(tag, { at: db.serverDate() })
    await orders.where({ tag }).get()
    const error = await goods.add({ data: { _id: tag } }).catch((error) => error)
    await sell(tag)
    return error.errCode
  },

  async createsCollection({ tag }) {
    await sell(tag)
    const add = () => db.collection(`log-${tag}`).add({ data: { tag } })
    await add().catch(() => db.createCollection(`log-${tag}`).then(add))
  },

  async ensuresCollection({ tag }) {
    await sell(tag)
    const { errCode, code, message } = await db.createCollection('orders').catch((error) => error)
    await order(tag)
    return `${errCode} ${code} ${message}`
  },

  async readsMissingCollection({ tag }) {
    await sell(tag)
    const settings = await db
      .collection('absent')
      .doc('settings')
      .get()
      .catch(() => 'defaults')
    await order(tag)
    return settings
  },

  async leavesTransactionOpen({ tag }) {
    await order(tag)
    await sell(tag, await db.startTransaction())
  },

  async twoTransactions({ tag }) {
    const take = async (transaction) => {
      const item = transaction.collection('goods').doc(tag)
      await item.update({ data: { stock: (await item.get()).data.stock - 1 } })
    }
    const endings = await Promise.allSettled([db.runTransaction(take), db.runTransaction(take)])
    return endings.filter(({ status }) => status === 'fulfilled').length
  },

  list: caught(({ tag }) => Promise.all([goods.doc(tag).get(), orders.where({ tag }).count()]).then(() => 'listed')),

  async storesContext({ tag }, context) {
    await order(tag, { context })
    return { context, left: context.getRemainingTimeInMillis() }
  },
}
