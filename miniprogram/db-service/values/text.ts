/**
 * The size in UTF-8, or a little more: every character beyond ASCII counts as three bytes, as Chinese does. An
 * unbounded run of megabytes can overflow the engine's stack.
 */
export const byteLength = (text: string): number => text.length + 2 * text.replace(/[ -~]{1,999}/g, '').length

/** An id of about 63 bits, for a storage key. Stored keys depend on it, so it must never change. */
export function hash(text: string): string {
  let low = 1
  let high = 2
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ (low >>> 15) ^ text.charCodeAt(index), 0x2c1b3c6d)
    high = Math.imul((high ^ (high >>> 13)) + low, 0x297a2d39)
  }
  return `${low}_${high}`
}
