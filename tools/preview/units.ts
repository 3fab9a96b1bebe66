import { readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { AppConfig, UnitConfig } from './host/types'

/** A page or a component. `path` is from the mini-program's root, with no extension. */
export interface Unit {
  path: string
  config: UnitConfig
}

export const readSource = (root: string, file: string) => readFileSync(join(root, file), 'utf8')

/** Follows app.json and `usingComponents`. A component comes before whatever uses it. */
export function findUnits(root: string): { app: AppConfig; units: Unit[] } {
  const app = JSON.parse(readSource(root, 'app.json')) as AppConfig
  const seen = new Set<string>()
  const units: Unit[] = []

  function visit(path: string): void {
    if (seen.has(path)) return
    seen.add(path)
    const config = JSON.parse(readSource(root, `${path}.json`)) as UnitConfig
    for (const used of Object.values(config.usingComponents ?? {})) visit(posix.resolve('/', path, '..', used).slice(1))
    units.push({ path, config })
  }

  app.pages.forEach(visit)
  return { app, units }
}
