import { Module } from 'node:module'

/**
 * Returns Node's own `require`, even under Jest, once `peers` are known to be installed. Jest's would give a library
 * fake timers, and cannot load ES modules. The kit's libraries are optional peers because 构建 npm would pack regular
 * dependencies into the app.
 */
export function requirePeers(user: string, peers: string[]): NodeJS.Require {
  // Jest replaces createRequire, but not a Module's require method.
  const load = (new Module(__filename).require('node:module') as typeof Module).createRequire(__filename)
  const missing = peers.filter((name) => {
    try {
      return !load.resolve(name)
    } catch {
      return true
    }
  })
  if (missing.length) throw new Error(`${user} needs more packages. Run: npm install --save-dev ${missing.join(' ')}`)
  return load
}
