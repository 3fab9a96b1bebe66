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

/** A worker that the first call to need it starts, and that keeps that call's context for good. */
let wake
async function work() {
  for (;;) await (await new Promise((resolve) => (wake = resolve)))()
}
const viaWorker = (job) => new Promise((resolve) => (wake || (work(), wake))(() => resolve(job())))

let runs = 0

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
  leavesInQueue: ({ tag }) => void queued(() => addOrder(tag)),
  awaitsWorker: ({ tag, refuses }) => viaWorker(() => addOrder(tag)).then(refuses ? refuse : undefined),
  countsRuns: ({ tag }) => handlers.readThenWrite({ tag, run: ++runs }).then(() => runs),
  countsRunsById: ({ tag }) => addOrder(tag, { run: ++runs }).then(() => runs),
  flood: ({ tag }) => Promise.all(Array.from({ length: 400 }, () => addOrder(tag))),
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
  notified: exactlyOnce(
    cloud,
    async ({ tag }) => {
      const { stats } = await db
        .collection('goods')
        .where({ tag })
        .update({ data: { stock: db.command.inc(1) } })
      return { errcode: stats.updated ? 0 : -1 }
    },
    { key: (event) => event.outTradeNo },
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
