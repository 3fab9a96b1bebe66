import type { ErrorCode, Messages } from './types'

const SERVICE_DOWN = '服务暂时不可用，请稍后再试'
const SERVICE_BUSY = '服务繁忙，请稍后再试'
const WENT_WRONG = '出了点问题，请稍后再试'

/** What users are shown. */
export const MESSAGES: Messages = {
  loading: '加载中',
  retrying: '网络不稳定，正在重试',
  offline: '网络已断开，等待网络恢复',
  stale: '数据可能不是最新',
  unconfirmed: '结果尚未确认，请稍后查看',
  TIMEOUT: '网络有点慢，请稍后再试',
  NETWORK: '网络不可用，请检查后再试',
  UNAVAILABLE: SERVICE_BUSY,
  QUOTA: SERVICE_DOWN,
  PERMISSION: '没有权限进行此操作',
  TOO_LARGE: '内容太大，无法处理',
  CONFIG: SERVICE_DOWN,
  INVALID: WENT_WRONG,
  FUNCTION_ERROR: WENT_WRONG,
  BUSINESS: '暂时无法办理',
  CONFLICT: '之前的提交已成功，请先查看',
  INTERRUPTED: '处理中断，请先确认结果再重试',
  CIRCUIT_OPEN: SERVICE_BUSY,
  BUSY: '正在处理，请稍候',
  CANCELLED: '已取消',
  UNKNOWN: WENT_WRONG,
}

/** What the developer can do about an error whose own detail does not say. */
export const ADVICE: Partial<Record<ErrorCode, string>> = {
  TIMEOUT: "Raise timeout or the function's time limit if it is slow",
  NETWORK: 'Try again when online',
  UNAVAILABLE: 'Try again later',
  CIRCUIT_OPEN: 'The cloud keeps failing. Try again later',
  QUOTA: "Check the environment's plan",
  PERMISSION: 'Check the login and access rules',
  TOO_LARGE: 'Send or return less, or use wx.cloud.CDN',
  CONFIG: 'Check wx.cloud.init, env and the deployment',
  FUNCTION_ERROR: "See the function's log",
  CONFLICT: 'An earlier submission went through; see error.result',
  INTERRUPTED: 'Check its effect before repeating it',
  BUSY: 'Wait for the call in flight, or pass lock: false',
  UNKNOWN: 'See error.cause',
}
