import { byId, element } from '../dom'
import type { Attempt, Call } from './calls'

/** The least time that a row spans, so that a quick call looks quick. */
const MIN_SPAN = 2000

const KINDS = { first: '发送', retry: '重试', hedge: '补发', ask: '追问' }
const ENDINGS: Record<string, string> = {
  running: '进行中',
  success: '成功',
  fallback: '改用缓存',
  failure: '失败',
  cancelled: '已取消',
  relaunch: '被重启打断',
}
const FATES = {
  result: '收到响应',
  replay: '云端认出重复，返回首次的结果',
  pending: '云端还在处理',
  error: '出错',
  request: '请求丢了',
  reply: '云端已执行，响应丢了',
  silent: '尚无响应',
  wait: '',
}

const seconds = (ms: number) => `${(ms / 1000).toFixed(ms < 1000 ? 2 : 1)} s`

function drawCall(call: Call): HTMLElement {
  const end = call.end ?? Date.now()
  const span = Math.max(end - call.start, MIN_SPAN)
  const endOf = (attempt: Attempt) => Math.min(attempt.end ?? end, end)

  function lane(label: string, from: number, to: number, fate: keyof typeof FATES): HTMLElement {
    const bar = element('i', fate)
    bar.style.marginLeft = `min(${((from - call.start) / span) * 100}%, 100% - 6px)`
    bar.style.width = `${((to - from) / span) * 100}%`
    const words = element('span', 'fate', FATES[fate] || seconds(to - from))
    return element('div', 'lane', element('span', '', label), element('span', 'track', bar), words)
  }

  // A wait is time with nothing in the air: backing off, or waiting for the network to return.
  let busyUntil = call.start
  const waitUntil = (time: number) => (time - busyUntil > 50 ? [lane('等待', busyUntil, time, 'wait')] : [])
  const lanes = call.attempts.flatMap((attempt, index) => {
    const wait = waitUntil(attempt.start)
    busyUntil = Math.max(busyUntil, endOf(attempt))
    return [
      ...wait,
      lane(
        KINDS[call.reasons[index + 1] ?? 'ask'],
        attempt.start,
        endOf(attempt),
        attempt.lost ?? attempt.answer ?? 'silent',
      ),
    ]
  })

  const ending = call.code === 'CANCELLED' ? 'cancelled' : (call.ending ?? 'running')
  const verdict = element('span', `ending ${ending}`, ENDINGS[ending]!)
  const facts = [ending !== 'cancelled' && call.code, seconds(end - call.start)].filter(Boolean).join(' · ')
  const heading = element('div', 'heading', element('b', '', call.name), element('div', '', verdict, ` ${facts}`))
  return element('div', 'call', heading, element('div', 'lanes', ...lanes, ...waitUntil(end)))
}

/** Newest first. Unchanged rows are left alone, so that their text can be selected. */
export function drawTimeline(calls: Call[]): void {
  const list = byId('timeline')
  calls.map(drawCall).forEach((row, index) => {
    const old = list.children[index]
    if (!old) list.append(row)
    else if (!old.isEqualNode(row)) old.replaceWith(row)
  })
}
