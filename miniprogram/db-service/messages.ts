import type { Messages } from './types'

const LATER = '，请稍后再试'
const SERVICE_DOWN = '服务暂不可用' + LATER
const SERVICE_BUSY = '服务繁忙' + LATER
const WENT_WRONG = '出了点问题' + LATER
const TRY_LATER = 'Try again later'

/** What the user is shown, and what the developer can do when an error's own detail does not say. */
export const MESSAGES: Record<keyof Messages, [forUser: string, advice?: string]> = {
  loading: ['加载中'],
  retrying: ['网络不稳定，正在重试'],
  offline: ['网络已断开，等待网络恢复'],
  stale: ['数据可能不是最新'],
  unconfirmed: ['结果尚未确认，请稍后查看'],
  TIMEOUT: ['网络较慢' + LATER, 'Try a longer timeout'],
  NETWORK: ['网络不可用' + LATER, TRY_LATER],
  UNAVAILABLE: [SERVICE_BUSY, TRY_LATER],
  CIRCUIT_OPEN: [SERVICE_BUSY, TRY_LATER],
  QUOTA: [SERVICE_DOWN, 'Check the cloud plan'],
  CONFIG: [SERVICE_DOWN, 'Check the set-up'],
  PERMISSION: ['没有操作权限', 'Check login and rules'],
  TOO_LARGE: ['内容过大', 'Send less, or use CDN'],
  INVALID: [WENT_WRONG],
  FUNCTION_ERROR: [WENT_WRONG, 'See its log'],
  UNKNOWN: [WENT_WRONG, 'See error.cause'],
  BUSINESS: ['暂时无法办理'],
  CONFLICT: ['之前的提交已成功', 'See error.result'],
  INTERRUPTED: ['处理中断，请确认结果后再试', 'Check its effect'],
  BUSY: ['正在处理，请稍候', 'Wait for the other call'],
  CANCELLED: ['已取消'],
}

export const messageFor = (key: keyof Messages, own?: Partial<Messages>): string =>
  (own && own[key]) || MESSAGES[key][0]
