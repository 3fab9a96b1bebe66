import type { Project } from '../../../testing/loader/types'
import type { Snapshot } from './types'

export function projectOf({ config, appScript, units, scripts, links }: Snapshot): Project {
  return {
    config,
    appScript,
    hasUnit: (path) => path in units,
    unit: (path) => units[path]!,
    script: (path) => scripts[path]!,
    resolve(request, from) {
      const path = links[from]?.[request]
      if (!path) throw new Error(`Cannot find the module "${request}", which ${from} uses.`)
      return path
    },
  }
}
