/** Each handler adds a row and makes the effect that `event.effect` names, catching its failure. */
const { request } = require('http')
const { BusinessError, exactlyOnce } = require('wx-db-service/server')
const { cloud, routed, sleep } = require('../sdk')

const db = cloud.database()
const addRow = (tag, fields) => db.collection('rows').add({ data: { tag, ...fields } })
const http = (method, url) =>
  new Promise((resolve, reject) => {
    request(url, { method }, (response) => response.resume().on('end', resolve))
      .on('error', reject)
      .end()
  })

const EFFECTS = {
  message: ({ tag }) => cloud.openapi.subscribeMessage.send({ touser: 'ann', templateId: tag, data: {} }),
  unawaitedMessage: (event) => void EFFECTS.message(event),
  check: ({ tag }) => cloud.openapi.security.msgSecCheck({ content: tag }),
  logistics: () => cloud.openapi.logistics.addOrder({}),
  pay: ({ tag }) => cloud.cloudPay.unifiedOrder({ outTradeNo: tag }),
  callFunction: ({ tag }) => cloud.callFunction({ name: 'helper', data: { tag } }),
  upload: ({ tag }) => cloud.uploadFile({ cloudPath: tag, fileContent: Buffer.from('x') }),
  deleteFile: () => cloud.deleteFile({ fileList: ['cloud://a/b'] }),
  post: ({ url }) => http('POST', url),
  get: ({ url }) => http('GET', url),
  fetchPut: ({ url }) => fetch(url, { method: 'put' }),
  writeAfterGet: ({ url, tag }) => void http('GET', url).then(() => addRow(tag)),
  postOutside: ({ url }, { outside }) => outside(() => http('POST', url)),
  writeOutside: ({ tag }, { outside }) => outside(() => addRow(tag, { outside: true })),
  afterCommit({ url }, { afterCommit }) {
    afterCommit(() => Promise.reject(new Error('the printer is off')))
    afterCommit(() => sleep(20).then(() => http('POST', url)))
  },
  afterCommitOfResult: (event, { afterCommit }) => afterCommit(Promise.resolve()),
}

exports.main = routed({
  write: exactlyOnce(cloud, async (event, tools) => {
    await addRow(event.tag)
    const reply = await new Promise((resolve) => resolve(EFFECTS[event.effect](event, tools))).catch(() => 'caught')
    if (event.refuses) throw new BusinessError('NO', '不行')
    if (event.counts)
      await db
        .collection('rows')
        .doc('counter')
        .update({ data: { n: db.command.inc(1) } })
    return reply
  }),
  read: exactlyOnce(cloud, async (event, tools) => {
    await db.collection('rows').doc('counter').get()
    await EFFECTS[event.effect](event, tools)
  }),
})
