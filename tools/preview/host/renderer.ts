import * as glassEasel from 'glass-easel'
import { MiniProgramEnv, type Root } from 'glass-easel-miniprogram-adapter'
import type { CompiledApp } from './types'

export type Render = (path: string, screen: HTMLElement) => Root

/** Registers the app's units with glass-easel. Built-in tags become plain elements, which host.css styles. */
export function createRenderer({ units, templates }: CompiledApp): Render {
  const env = new MiniProgramEnv()
  const space = env.createCodeSpace('', true)
  const context = new glassEasel.CurrentWindowBackendContext()
  const backend = env.associateBackend(context)

  context.onEvent((target, type, detail, options) => {
    const { value } = (options.originalEvent as Event).target as HTMLInputElement
    glassEasel.triggerEvent(target, type, type === 'input' ? { value } : detail, options)
  })

  // WXS has no `Date` of its own.
  Object.assign(window, { getDate: (time: number) => new Date(time) })

  for (const { path, config, scope, run } of units) {
    space.addStyleSheet(path, undefined, scope)
    space.addComponentStaticConfig(path, config)
    space.addCompiledTemplate(path, { groupList: templates, content: templates[path] } as never)
    space.globalComponentEnv(window, path, run)
  }

  return (path, screen) => {
    const root = backend.createRoot('page', space, path)
    root.attach(screen as never, screen.appendChild(document.createElement('div')) as never)
    return root
  }
}
