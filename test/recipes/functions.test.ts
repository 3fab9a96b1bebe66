import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { createLocalCloud, createPhone, createRealm } from 'wx-db-service/testing'
import { cloudFunction, loadSample, sample, writeProject } from '../docs/manual'

const UNHEARD = { error: -501001, ran: true }
let root, cloud, phone, client, load

beforeAll(async () => {
  root = writeProject({
    'cloudfunctions/shop/index.js': sample('cloudfunctions/shop/index.js'),
    'cloudfunctions/addReview/index.js': cloudFunction(
      `exactlyOnce(cloud, async (data) => ({ reviewId: (await db.collection('reviews').add({ data }))._id }))`,
    ),
  })
  const collections = { reviews: [], bookings: [] }
  cloud = await createLocalCloud({ functionsRoot: join(root, 'cloudfunctions'), collections })
})
afterAll(async () => {
  await cloud.close()
  rmSync(root, { recursive: true })
})

beforeEach(() => {
  phone = createPhone(cloud)
  phone.files.set('photo.jpg', Buffer.from('pixels'))
  client = createRealm(phone).load(require.resolve('wx-db-service'))
  load = (file) => loadSample(file, client, { wx: phone.wx })
})
afterEach(() => phone.close())

const reviewsOf = async (orderId) => (await cloud.read('reviews')).filter((review) => review.orderId === orderId)

test('a broken upload, a lost reply and a double tap leave one review with its photo', async () => {
  phone.script({ disconnect: true, ran: true }, 'ok', UNHEARD)
  const { submitReview } = load('review.js')
  const draft = { orderId: 'A1', text: '好喝', filePath: 'photo.jpg' }
  const [{ result }] = await Promise.all([submitReview(draft), submitReview(draft)])
  expect(await reviewsOf('A1')).toMatchObject([{ _id: result.reviewId, photo: (await cloud.files.list())[0] }])
  expect(String(await cloud.files.read('reviews/A1.jpg'))).toBe('pixels')
  expect(phone.sends.filter(({ api }) => api === 'cloud.uploadFile')).toHaveLength(2)
})

test('a review that is edited after it went through unconfirmed is a CONFLICT', async () => {
  phone.script('ok', { error: -504002, ran: true })
  const submit = (text) => load('review.js').submitReview({ orderId: 'A2', text, filePath: 'photo.jpg' })
  await expect(submit('好喝')).rejects.toMatchObject({ outcome: 'unknown' })
  await expect(submit('很好喝')).rejects.toMatchObject({ code: 'CONFLICT' })
  expect(await reviewsOf('A2')).toMatchObject([{ text: '好喝' }])
})

test('the router’s deduped route books once, and its cached route then counts that', async () => {
  const countBookings = () => client.dbRequest('shop', { $url: 'count' }, { cache: { ttl: 60000 } })
  const book = (slot) => client.dbRequest('shop', { $url: 'book', slot }, { idempotent: 'token' })
  expect((await countBookings()).result).toBe(0)
  phone.script(UNHEARD)
  const { result, replayed } = await book('10:00')
  expect([replayed, await cloud.read('bookings')]).toMatchObject([true, [{ _id: result.bookingId, slot: '10:00' }]])
  expect((await countBookings()).result).toBe(1)
})
