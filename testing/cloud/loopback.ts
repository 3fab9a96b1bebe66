import { isIP } from 'node:net'

/** Decided from the text alone: finding out where a name leads would already be a look-up. */
export function isLoopback(host: string): boolean {
  if (isIP(host) === 4) return host.startsWith('127.')
  return isIP(host) === 6 ? /^([0:]+1|::ffff:127\.[\d.]+)$/i.test(host) : host.toLowerCase() === 'localhost'
}
