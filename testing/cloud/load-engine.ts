import { Module } from 'node:module'
import { dirname, join } from 'node:path'
import type * as engine from './engine'

/**
 * Loads the engine with Node's own loader, even under Jest. Jest's would give it fake timers, and under jsdom the
 * browser builds of its libraries.
 */
export function loadEngine(usesMongo: boolean): typeof engine {
  const peers = ['wx-server-sdk', 'bson', usesMongo ? 'mongodb' : 'mingo']
  const missing = peers.filter((name) => !isInstalled(name))
  if (missing.length) {
    throw new Error(`The local cloud needs more packages. Run: npm install --save-dev ${missing.join(' ')}`)
  }
  const kit = dirname(require.resolve('wx-db-service/package.json'))
  return new Module(__filename).require(join(kit, 'dist/testing/engine.js')) as typeof engine
}

function isInstalled(name: string): boolean {
  try {
    return Boolean(require.resolve(name))
  } catch {
    return false
  }
}
