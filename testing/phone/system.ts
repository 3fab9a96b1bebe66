import { asyncApi } from './call-styles'
import type { Link } from './link'
import type { AppProcess } from './process'

export interface RealtimeEntry {
  level: 'debug' | 'info' | 'warn' | 'error' | 'filter'
  args: unknown[]
}

export const networkType = (link: Link) => (link.isOnline() ? '4g' : 'none')

/** Login, the network type, random bytes and the realtime log. */
export function createSystemApi(app: AppProcess, link: Link, log: RealtimeEntry[]) {
  let logins = 0

  const writer =
    (level: RealtimeEntry['level']) =>
    (...args: unknown[]) =>
      void log.push({ level, args: JSON.parse(JSON.stringify(args)) as unknown[] })

  const logManager = {
    debug: writer('debug'),
    info: writer('info'),
    warn: writer('warn'),
    error: writer('error'),
    setFilterMsg: writer('filter'),
    addFilterMsg: writer('filter'),
    in() {},
  }

  return {
    login: asyncApi(app, 'login', () => {
      if (!link.isOnline()) throw new Error('network error')
      return { code: `login-code-${++logins}` }
    }),
    getNetworkType: asyncApi(app, 'getNetworkType', () => ({ networkType: networkType(link) })),
    getRandomValues: asyncApi(app, 'getRandomValues', ({ length }: { length: number }) => ({
      randomValues: Uint8Array.from({ length }, () => Math.random() * 256).buffer,
    })),
    getRealtimeLogManager: () => logManager,
  }
}
