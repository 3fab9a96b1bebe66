const TcbRouter = require('tcb-router')
const { exactlyOnce } = require('wx-db-service/server')
const { cloud } = require('../sdk')

const addRow = exactlyOnce(cloud, async ({ tag }, { db }) => {
  await db.collection('rows').add({ data: { tag } })
  return { by: cloud.getWXContext().OPENID }
})

exports.main = (event) => {
  const app = new TcbRouter({ event })
  app.router('add', async (ctx) => {
    ctx.body = await addRow(event)
  })
  app.router('ping', (ctx) => {
    ctx.body = 'pong'
  })
  return app.serve()
}
