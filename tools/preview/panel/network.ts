import type { FaultDetails, Phone } from '../../../testing/phone/index'
import { byId, element } from '../dom'

interface Mode {
  label: [chinese: string, english: string]
  signal: string
  advice: string
  offline?: boolean
  fault(): FaultDetails
}

const LOSS_RATE = 0.5

/** Each way takes from `ms` to half as long again. */
const lag = (ms: number) => ({ delay: ms * (1 + Math.random() / 2), replyDelay: ms * (1 + Math.random() / 2) })

const MODES: Mode[] = [
  {
    label: ['良好', 'Good'],
    signal: '5G',
    advice: '一切正常。换一种网络，再下拉刷新或切换页面试试。',
    fault: () => lag(40),
  },
  {
    label: ['很慢', 'Slow'],
    signal: '2G',
    advice: '一来一回要三秒以上。看过的页面先用缓存显示，不必干等。',
    fault: () => lag(1500),
  },
  {
    label: ['丢包', 'Lossy'],
    signal: '信号弱',
    advice: '一半的请求有去无回。迟迟没有响应就补发一份，哪份先到用哪份。',
    fault: () => ({
      ...lag(100),
      lose: Math.random() >= LOSS_RATE ? undefined : Math.random() < 0.5 ? 'request' : 'reply',
    }),
  },
  {
    label: ['断网', 'Offline'],
    signal: '无服务',
    advice: '重启小程序，缓存的内容还在；切回「良好」，页面会自己刷新。',
    offline: true,
    fault: () => ({}),
  },
  {
    label: ['云端故障', 'Cloud down'],
    signal: '5G',
    advice: '每个请求都报错。重试的间隔越来越长，持续失败就熔断，不给云端添乱。',
    fault: () => ({ ...lag(40), error: -501001 }),
  },
]

/** Draws the network controls. Returns what they say should happen to the next request. */
export function mountNetwork(phone: Phone): () => FaultDetails {
  let mode = MODES[0]!

  function choose(next: Mode): void {
    if (next.offline !== mode.offline) phone.setOnline(!next.offline)
    mode = next
    byId('signal').textContent = mode.signal
    byId('advice').textContent = mode.advice
  }

  for (const option of MODES) {
    const radio = Object.assign(document.createElement('input'), {
      type: 'radio',
      name: 'mode',
      checked: option === mode,
    })
    radio.onchange = () => choose(option)
    byId('modes').append(element('label', '', radio, option.label[0], element('small', '', option.label[1])))
  }
  choose(mode)

  const lose = byId('lose')
  lose.onclick = () => (lose.ariaPressed = String(lose.ariaPressed !== 'true'))

  return () => {
    const fault = mode.fault()
    // It waits for a request that reaches the function, since only then is there a reply to lose.
    if (lose.ariaPressed !== 'true' || mode.offline || fault.error) return fault
    lose.ariaPressed = 'false'
    return { ...fault, lose: 'reply' }
  }
}
