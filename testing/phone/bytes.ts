/** Text and bytes. A phone also runs in a browser, which has no Buffer, and in Jest's jsdom, which has no TextEncoder. */

/** The size in UTF-8. */
export const byteLength = (text: string) =>
  text.replace(/[\u0080-\u07ff\ud800-\udfff]/g, '..').replace(/[\u0800-\uffff]/g, '...').length

export const toBase64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
export const fromBase64 = (text: string) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0))

export const fromUtf8 = (text: string) => fromBase64(btoa(unescape(encodeURIComponent(text))))
export const toUtf8 = (bytes: Uint8Array) => decodeURIComponent(escape(atob(toBase64(bytes))))
