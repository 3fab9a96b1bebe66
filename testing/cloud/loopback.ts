import { BlockList, isIP } from 'node:net'

const loopback = new BlockList()
loopback.addSubnet('127.0.0.0', 8)
loopback.addAddress('::1', 'ipv6')

/** Decided from the text alone: finding out where a name leads would already be a look-up. */
export function isLoopback(host: string): boolean {
  const family = isIP(host)
  return family ? loopback.check(host, family === 6 ? 'ipv6' : 'ipv4') : host.toLowerCase() === 'localhost'
}
