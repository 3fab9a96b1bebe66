import { dirname, join } from 'node:path'
import { requirePeers } from '../peers'
import type * as engine from './engine'

/** Loads the engine outside Jest's loader, which under jsdom would pick the browser builds of its libraries. */
export function loadEngine(usesMongo: boolean): typeof engine {
  const load = requirePeers('The local cloud', ['wx-server-sdk', 'bson', usesMongo ? 'mongodb' : 'mingo'])
  const kit = dirname(load.resolve('wx-db-service/package.json'))
  return load(join(kit, 'dist/testing/engine.js')) as typeof engine
}
