import { createClock } from '@sinonjs/fake-timers'
import { createPhone, inlineCloud } from 'wx-db-service/testing'
import { SDKS, start } from './harness'

const BYTES = [0, 255, 13, 10, 45, 45]

test.each(SDKS)('a function on %s uploads, downloads, links to and deletes a file', async (sdk) => {
  const cloud = await start({ sdk })
  const seen = await cloud.run(async ({ cloud, require }, bytes) => {
    const { fileID } = await cloud.uploadFile({ cloudPath: '海报/a b+1.png', fileContent: Buffer.from(bytes) })
    await cloud.uploadFile({ cloudPath: 'self.js', fileContent: require('fs').createReadStream('index.js') })
    const { fileContent } = await cloud.downloadFile({ fileID })
    const [link, missing] = (await cloud.getTempFileURL({ fileList: [fileID, `${fileID}x`] })).fileList
    const fetched = Buffer.from(await (await fetch(`${link.tempFileURL}?t=1`)).arrayBuffer())
    const deleted = (await cloud.deleteFile({ fileList: [fileID, fileID] })).fileList.map(({ status }) => status)
    const gone = await cloud.downloadFile({ fileID }).catch(({ message }) => message)
    return [[...fileContent], [...fetched], missing.status, deleted, gone]
  }, BYTES)
  expect(seen).toEqual([BYTES, BYTES, -503003, [0, -503003], expect.stringContaining('file not exists')])
  expect(await cloud.files.list()).toEqual([expect.stringMatching(/^cloud:\/\/.*\/self\.js$/)])
  expect(String(await cloud.files.read('self.js'))).toContain('exports.main')
})

describe('a phone', () => {
  let clock, cloud, phone, api
  beforeEach(() => {
    clock = createClock()
    cloud = inlineCloud({})
    phone = createPhone(cloud, { clock })
    api = phone.wx.cloud
    phone.files.set('photo.png', Uint8Array.from(BYTES))
  })
  afterEach(() => expect(clock.countTimers()).toBe(0))
  const photo = { cloudPath: 'a.png', filePath: 'photo.png' }

  test('gets back the bytes that it uploaded, until it deletes them', async () => {
    const { fileID } = await api.uploadFile(photo)
    const { tempFilePath } = await api.downloadFile({ fileID })
    expect([[...phone.files.get(tempFilePath)], [...(await cloud.files.read(fileID))]]).toEqual([BYTES, BYTES])
    expect((await api.getTempFileURL({ fileList: [fileID] })).fileList).toMatchObject([
      { status: 0, tempFileURL: expect.stringMatching(/a\.png$/) },
    ])
    expect((await api.deleteFile({ fileList: [fileID] })).fileList).toEqual([{ fileID, status: 0, errMsg: 'ok' }])
    await expect(api.downloadFile({ fileID })).rejects.toMatchObject({ errCode: -503003 })
  })

  test('reads another’s file, and cannot change it', async () => {
    const fileID = await cloud.files.write('a.png', '店')
    await expect(api.downloadFile({ fileID })).resolves.toMatchObject({ statusCode: 200 })
    await expect(api.uploadFile(photo)).rejects.toMatchObject({ errCode: -503002 })
    expect((await api.deleteFile({ fileList: [fileID] })).fileList[0].status).toBe(-503002)
    expect(String(await cloud.files.read(fileID))).toBe('店')
  })

  function upload() {
    const heard = []
    phone.script({ delay: 1000 })
    const task = api.uploadFile({ ...photo, complete: ({ errMsg }) => heard.push(errMsg) })
    task.onProgressUpdate(({ progress, totalBytesSent }) => heard.push([progress, totalBytesSent]))
    return { heard, task }
  }

  test('hears an upload’s progress', async () => {
    const { heard } = upload()
    await clock.tickAsync(1000)
    expect(heard).toEqual([[50, 3], [100, 6], 'cloud.uploadFile:ok'])
  })

  test('aborts an upload, which then stores nothing', async () => {
    const { heard, task } = upload()
    await clock.tickAsync(600)
    task.abort()
    await clock.tickAsync(600)
    expect([heard, await cloud.files.list()]).toEqual([[[50, 3], 'cloud.uploadFile:fail abort'], []])
  })

  test.each([
    [{ ...photo, cloudPath: '/a.png' }, /no \/ at the start/],
    [{ cloudPath: 'a.png' }, /parameter.filePath should be string instead of undefined/],
  ])('is told what is wrong with %j', (options, message) => expect(api.uploadFile(options)).rejects.toThrow(message))
})
