import { Module } from 'node:module'
import { dirname, join } from 'node:path'
import { requirePeers } from '../peers'
import type * as engine from './engine'

/**
 * Loads the engine with Node's own loader, even under Jest. Jest's would give it fake timers, and under jsdom the
 * browser builds of its libraries.
 */
export function loadEngine(usesMongo: boolean): typeof engine {
  requirePeers('The local cloud', ['wx-server-sdk', 'bson', usesMongo ? 'mongodb' : 'mingo'])
  // Jest replaces createRequire, but not a Module's require method.
  const load = (new Module(__filename).require('node:module') as typeof Module).createRequire(__filename)
  const kit = dirname(load.resolve('wx-db-service/package.json'))
  return load(join(kit, 'dist/testing/engine.js')) as typeof engine
}
