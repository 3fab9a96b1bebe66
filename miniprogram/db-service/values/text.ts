/** A match of megabytes can overflow the engine's stack, and a bound in the pattern takes twice as long without a JIT. */
const SLICE = 10_000

/** The size in UTF-8, or a little more: every character beyond ASCII counts as three bytes, as Chinese does. */
export function byteLength(text: string): number {
  let bytes = text.length
  for (let start = 0; start < text.length; start += SLICE)
    bytes += 2 * text.slice(start, start + SLICE).replace(/[ -~]+/g, '').length
  return bytes
}

/** An id of about 63 bits, for a storage key. Stored keys depend on it, so it must never change. */
export function hash(text: string): string {
  const { imul } = Math
  let low = 1
  let high = 2
  for (let index = 0; index < text.length; index++) {
    low = imul(low ^ (low >>> 15) ^ text.charCodeAt(index), 0x2c1b3c6d)
    high = imul((high ^ (high >>> 13)) + low, 0x297a2d39)
  }
  return `${low}_${high}`
}
