/** The page around the phone: it owns the phone, and shows what the network and the database are doing. */
import type { DbEvent } from '../../../miniprogram/db-service/index'
import { createPhone } from '../../../testing/phone/index'
import { byId } from '../dom'
import type { HostWindow } from '../host/types'
import { createCallLog } from './calls'
import { callFunction, drawOrders } from './cloud'
import { mountNetwork } from './network'
import { drawTimeline } from './timeline'

const REDRAW_EVERY = 100

const phone = createPhone({ callFunction }, { init: false })
const log = createCallLog(phone, mountNetwork(phone))
const frame = byId<HTMLIFrameElement>('app')

function onCallEvent(event: DbEvent): void {
  if (event.type.startsWith('breaker')) byId('breaker').hidden = event.type === 'breaker-close'
  else log.hear(event)
}

function launch(): void {
  // The old app must be gone before the phone restarts, or its timers could still send.
  frame.remove()
  phone.relaunch()
  log.abandon()
  byId('breaker').hidden = true
  frame.src = 'host/'
  byId('signal').parentElement!.after(frame)
}

Object.assign(window, { phone, onCallEvent })
byId('relaunch').onclick = launch
byId('pull').onclick = () => (frame.contentWindow as HostWindow).pullDown?.()
setInterval(() => {
  byId('clock').textContent = new Date().toTimeString().slice(0, 5)
  drawTimeline(log.calls)
}, REDRAW_EVERY)
void drawOrders()
launch()
