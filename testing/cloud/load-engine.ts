import { Module } from 'node:module'
import { dirname, join } from 'node:path'
import type * as engine from './engine'

/**
 * Loads the engine with Node's own loader, even under Jest. Jest's would give it fake timers, and under jsdom the
 * browser builds of its libraries.
 */
export function loadEngine(usesMongo: boolean): typeof engine {
  // Jest replaces createRequire, but not a Module's require method.
  const load = (new Module(__filename).require('node:module') as typeof Module).createRequire(__filename)
  const missing = ['wx-server-sdk', 'bson', usesMongo ? 'mongodb' : 'mingo'].filter((name) => {
    try {
      return !load.resolve(name)
    } catch {
      return true
    }
  })
  if (missing.length) {
    throw new Error(`The local cloud needs more packages. Run: npm install --save-dev ${missing.join(' ')}`)
  }
  const kit = dirname(load.resolve('wx-db-service/package.json'))
  return load(join(kit, 'dist/testing/engine.js')) as typeof engine
}
