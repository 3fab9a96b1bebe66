import type { Host } from './host'

/** The size in UTF-8, or a little more: every character beyond ASCII counts as three bytes, as Chinese does. */
export const byteLength = (text: string): number => text.length + 2 * text.replace(/[ -~]+/g, '').length

/** A 64-bit id for a storage key. Stored keys depend on it, so it must never change. */
export function hash(text: string): string {
  let low = 1
  let high = 2
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x9e3779b1)
    low ^= low >>> 15
    high = Math.imul(high + low, 0x85ebca6b)
    high ^= high >>> 13
  }
  return `${(low >>> 0).toString(36)}-${(high >>> 0).toString(36)}`
}

/** Unique, not secret: receipts are scoped by caller. WeChat's secure random numbers are asynchronous. */
export const uniqueId = (host: Host): string =>
  [host.now(), host.random() * 2 ** 52, host.random() * 2 ** 52].map((part) => Math.floor(part).toString(36)).join('-')
