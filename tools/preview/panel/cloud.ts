/** The browser's end of the bridge to the local cloud. */
import type { Order } from '../../../miniprogram/shop'
import type { FunctionCall } from '../../../testing/phone/types'
import { byId, element } from '../dom'

let latestDraw = 0

export async function callFunction(call: FunctionCall): Promise<{ result?: unknown }> {
  const headers = { 'content-type': 'application/json' }
  const response = await fetch('call', { method: 'POST', headers, body: JSON.stringify(call) })
  const { reply, error } = (await response.json()) as { reply: { result?: unknown }; error?: object }
  // The panel sees the database directly, so an order shows even when the phone never hears of it.
  void drawOrders()
  if (error) throw Object.assign(new Error(), error)
  return reply
}

export async function drawOrders(): Promise<void> {
  const draw = ++latestDraw
  const orders = (await (await fetch('orders')).json()) as Order[]
  if (draw !== latestDraw) return
  const rows = orders
    .sort((a, b) => b.createdAt - a.createdAt)
    .map(({ _id, name, quantity, total, createdAt }) => {
      const time = new Date(createdAt).toTimeString().slice(0, 8)
      const goods = element('span', 'goods', `${name} × ${quantity}`)
      const row = element('li', '', element('small', '', time), goods, `¥${(total / 100).toFixed(2)}`)
      return Object.assign(row, { title: `订单号 Order ${_id.slice(-8).toUpperCase()}` })
    })
  byId('orders').replaceChildren(...rows)
  byId('count').textContent = String(orders.length)
}
