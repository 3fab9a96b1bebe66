import { dirname, join } from 'node:path'
import { requirePeers } from '../peers'
import type * as engine from './engine'

/** Loads the engine outside Jest's loader, which under jsdom would pick the browser builds of its libraries. */
export function loadEngine(user: string, peers: string[]): typeof engine {
  const load = requirePeers(user, peers)
  const kit = dirname(load.resolve('wx-db-service/package.json'))
  return load(join(kit, 'dist/testing/engine.js')) as typeof engine
}
