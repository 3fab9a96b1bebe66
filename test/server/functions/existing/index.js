const { BusinessError, exactlyOnce } = require('wx-db-service/server')
const { cloud, routed, sleep } = require('../sdk')
const handlers = require('./handlers')

const db = cloud.database()
const addOrder = (tag, fields, source = db) => source.collection('orders').add({ data: { tag, ...fields } })
const refuse = () => Promise.reject(new BusinessError('NO', '不行'))

/** A queue that is older than any call, so its jobs run in no handler's context. */
const jobs = []
setInterval(() => jobs.length && jobs.shift()(), 5).unref()
const queued = (job) => new Promise((resolve) => jobs.push(() => resolve(job())))

const route = exactlyOnce(cloud, ({ tag, refuses }) => addOrder(tag).then(refuses ? refuse : undefined))

const others = {
  route: (event, context) =>
    route(event, context).then(
      () => 'placed',
      () => 'caught',
    ),
  async lockHeld({ tag, pause = 0 }, { lock }) {
    await lock(tag)
    await sleep(pause)
  },
  awaitsQueue: ({ tag, refuses }) => queued(() => addOrder(tag)).then(refuses ? refuse : undefined),
  queuesGivenDb: ({ tag }, tools) => queued(() => addOrder(tag, {}, tools.db)).then(refuse),
}

const slowRefusal = exactlyOnce(cloud, ({ tag }) =>
  addOrder(tag, { inside: true })
    .then(() => sleep(150))
    .then(refuse),
)

exports.main = routed({
  ...Object.fromEntries(
    Object.entries({ ...handlers, ...others }).map(([name, main]) => [name, exactlyOnce(cloud, main)]),
  ),
  bare: (event, context) => handlers[event.handler](event, context),
  async beside(event, context) {
    const [reply] = await Promise.all([
      slowRefusal(event, context),
      sleep(50).then(() => addOrder(event.tag, { beside: true })),
    ])
    return reply
  },
})
