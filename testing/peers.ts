import { existsSync, readFileSync } from 'node:fs'
import { Module } from 'node:module'
import { join } from 'node:path'

/**
 * The major versions that the kit works with. package.json accepts any, since npm would otherwise refuse to install
 * this package in a cloud function that has an older one and wants only the server half.
 */
const MAJORS: Record<string, number> = { bson: 6, mingo: 7, mongodb: 6 }

function isInstalled(load: NodeJS.Require, name: string): boolean {
  // Some do not export their package.json.
  const manifest = load.resolve
    .paths(name)!
    .map((folder) => join(folder, name, 'package.json'))
    .find(existsSync)
  if (!manifest) return false
  const { version } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }
  return !MAJORS[name] || parseInt(version) === MAJORS[name]
}

/**
 * Returns Node's own `require`, even under Jest, once `peers` are known to be installed. Jest's would give a library
 * fake timers, and cannot load ES modules. The kit's libraries are optional peers because 构建 npm would pack regular
 * dependencies into the app.
 */
export function requirePeers(user: string, peers: string[]): NodeJS.Require {
  // Jest replaces createRequire, but not a Module's require method.
  const load = (new Module(__filename).require('node:module') as typeof Module).createRequire(__filename)
  const missing = peers
    .filter((name) => !isInstalled(load, name))
    .map((name) => (MAJORS[name] ? `${name}@${MAJORS[name]}` : name))
  if (missing.length) throw new Error(`${user} needs more packages. Run: npm install --save-dev ${missing.join(' ')}`)
  return load
}
