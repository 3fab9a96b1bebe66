import { CUSTOM_TAB_BAR, type Project } from '../../testing/loader/types'
import type { Snapshot } from './host/types'

const REQUIRE = /\brequire(?:\.async)?\(\s*["']([^"']+)["']/g

/** All that the app's pages can reach, since a browser cannot read files as it goes. `also` is required from app.js. */
export function takeSnapshot(project: Project, also: string[]): Snapshot {
  const { config, appScript } = project
  const snapshot: Snapshot = { config, appScript, units: {}, scripts: {}, links: {} }

  function link(request: string, from: string): void {
    let path: string
    try {
      path = project.resolve(request, from)
    } catch {
      return // It may be in a comment. If it does run, the host reports it.
    }
    ;(snapshot.links[from] ??= {})[request] = path
    addScript(path)
  }

  function addScript(path: string | undefined): void {
    if (!path || path in snapshot.scripts) return
    const { code } = (snapshot.scripts[path] = { ...project.script(path), file: path })
    for (const [, request] of code.matchAll(REQUIRE)) link(request!, path)
  }

  function addUnit(path: string): void {
    if (path in snapshot.units) return
    const unit = (snapshot.units[path] = project.unit(path))
    unit.uses.forEach(addUnit)
    for (const script of [unit.script, ...unit.wxs]) addScript(script)
  }

  addScript(appScript)
  for (const request of also) link(request, 'app.js')
  config.pages.forEach(addUnit)
  if (config.tabBar?.custom) addUnit(CUSTOM_TAB_BAR)
  return snapshot
}
