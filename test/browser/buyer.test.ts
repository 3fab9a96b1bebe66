import { useVisitor } from './visitor'

const ORDER = '云南保山 小粒咖啡 × 1'
const visitor = useVisitor()
const { see, gone, shown, tap, back, press, network, placed } = visitor

async function submitOn(mode) {
  await tap('购买')
  await see('最多 10 件')
  await network(mode)
  await tap('提交订单')
}

const untilItHasRun = () => visitor.calls('createOrder').getByText('云端已执行').waitFor()
const pending = (hasText) => visitor.page.locator('#writes li', { hasText }).waitFor()

test('makes one order of five taps and a lost reply, and 订单 and the stock follow', async () => {
  const stock = Number(/\d+/.exec(await shown('库存').innerText()))
  await tap('购买')
  await press('丢掉下一个响应')
  const box = await shown('提交订单').boundingBox()
  await visitor.page.mouse.click(box.x + box.width / 2, box.y + box.height / 2, { clickCount: 5 })
  await tap('查看我的订单')
  await see('待发货')
  await tap('首页')
  await see(`库存 ${stock - 1}`)
  expect(await placed()).toEqual([1])
})

test('names the earlier order to a buyer who goes back and submits another quantity, and gives a choice', async () => {
  await submitOn('只丢响应')
  await untilItHasRun()
  await back()
  await tap('购买')
  await tap('+')
  await tap('提交订单')
  await see('上一笔订单还在提交')
  await see(ORDER)
  await network('良好')
  await see('你的上一笔订单已经提交成功')
  await see(ORDER)
  expect(await placed()).toEqual([1])
  await tap('再买一单')
  await see('下单成功')
  expect(await placed()).toEqual([1, 2])
})

test('shows an offline order in 订单 as waiting, and then as placed', async () => {
  await submitOn('断网')
  await back()
  await tap('订单')
  await see(ORDER)
  await see('正在提交')
  await network('良好')
  await see('已下单')
  await see('待发货')
  expect(await placed()).toEqual([1])
})

test('lets a buyer buy the same again on purpose after a lost reply and a relaunch', async () => {
  await submitOn('只丢响应')
  await untilItHasRun()
  await press('重启小程序')
  await see('结果待确认')
  await network('良好')
  await tap('购买')
  await tap('提交订单')
  await see('这次还没有下单')
  expect(await placed()).toEqual([1])
  await tap('再买一单')
  await see('下单成功')
  expect(await placed()).toEqual([1, 1])
})

test('only asks about an order that never arrived', async () => {
  await submitOn('云端故障')
  await press('重启小程序')
  await see('结果待确认')
  // The client's own questions are lost, so the answer is to the buyer's.
  await network('只丢响应')
  await tap('查询结果')
  await see('正在查询')
  await network('良好')
  await see('没有下单')
  await visitor.calls('question').getByText('never ran, answered').first().waitFor()
  expect(await placed()).toEqual([])
})

test('lets a buyer give up on an unknown order', async () => {
  await submitOn('断网')
  await press('重启小程序')
  await tap('不再等待')
  await gone('结果待确认')
  await network('良好')
  await gone('数据可能不是最新')
  expect(await placed()).toEqual([])
})

test('follows the printed steps', async () => {
  await submitOn('只丢响应')
  await visitor.calls('createOrder').getByText('duplicate, reply lost').first().waitFor()
  await pending('sending')
  await press('重启小程序')
  await see('结果待确认')
  await pending('unknown')
  await tap('查询结果')
  await network('良好')
  await see('已下单')
  await pending('applied')

  await tap('咖啡志')
  await see('第一次手冲')
  await network('断网')
  await tap('☆ 收藏')
  await press('重启小程序')
  await see(ORDER)
  await tap('咖啡志')
  await see('★ 已收藏')
  await pending('queued')
  await network('良好')
  await visitor.calls('saveArticle').getByText('Done').waitFor()
  await gone('等待发送')
  expect([await shown('★ 已收藏').isVisible(), await placed()]).toEqual([true, [1]])
})

test('shows stale data after an offline relaunch, and refreshes by itself on reconnecting', async () => {
  await network('断网')
  await press('重启小程序')
  await see('数据可能不是最新')
  expect([await shown('云南保山').isVisible(), await shown('1 分钟内更新').isVisible()]).toEqual([true, true])
  await network('良好')
  await gone('数据可能不是最新')
})

test('pages by scrolling, searches by typing, and lets a slot replace the standard view', async () => {
  const { app } = visitor
  await tap('咖啡志')
  await shown('加载更多').scrollIntoViewIfNeeded()
  await see('曼特宁与湿刨法')
  await app.getByRole('textbox').pressSequentially('摩卡')
  await gone('曼特宁与湿刨法')
  await see('摩卡壶的正确用法')
  await app.getByRole('textbox').fill('<b>奶茶')
  await see('没有找到相关文章')
  expect(await app.getByText('暂无内容').isVisible()).toBe(false)
  await visitor.calls('{"keyword":"<b>奶茶"}').waitFor()
})
