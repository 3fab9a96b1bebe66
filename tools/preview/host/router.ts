import { byId, element } from '../dom'
import { onReachBottom } from './gestures'
import type { Render } from './renderer'
import type { CompiledApp, WindowConfig } from './types'

export type OpenPage = ReturnType<typeof openPage>
export type Navigation = ReturnType<typeof createRouter>['api']

function openPage(app: CompiledApp, render: Render, url: URL) {
  const path = url.pathname.slice(1)
  const unit = app.units.find((candidate) => candidate.path === path)
  if (!unit) throw new Error(`app.json has no page "${path}".`)

  const screen = byId('pages').appendChild(element('div', 'host-screen'))
  screen.dataset.page = path
  const root = render(path, screen)
  const instance = root.get() as unknown as Record<string, ((argument?: object) => void) | undefined>
  const call = (handler: string, argument?: object) => instance[handler]?.(argument)
  onReachBottom(screen, () => call('onReachBottom'))
  call('onLoad', Object.fromEntries(url.searchParams))
  requestAnimationFrame(() => call('onReady'))

  return {
    path,
    config: { ...app.config.window, ...unit.config } as WindowConfig,
    screen,
    instance,
    call,
    setVisible(visible: boolean): void {
      screen.classList.toggle('host-hidden', !visible)
      root.getComponent().triggerPageLifetime(visible ? 'show' : 'hide', [])
      call(visible ? 'onShow' : 'onHide')
    },
    unload(): void {
      call('onUnload')
      root.release()
      screen.remove()
    },
  }
}

/** The page stack. As in WeChat, a tab's page is hidden and never unloaded. */
export function createRouter(app: CompiledApp, render: Render, onChange: (page: OpenPage) => void) {
  const tabs = new Map<string, OpenPage>()
  const stack: OpenPage[] = []
  const current = () => stack.at(-1)!
  const locate = (url: string) => new URL(url, `${location.origin}/${stack.at(-1)?.path ?? ''}`)

  function showTop(): void {
    current().setVisible(true)
    onChange(current())
  }

  const api = {
    navigateTo({ url }: { url: string }): void {
      current().setVisible(false)
      stack.push(openPage(app, render, locate(url)))
      showTop()
    },
    navigateBack(): void {
      if (stack.length < 2) return
      stack.pop()!.unload()
      showTop()
    },
    switchTab({ url }: { url: string }): void {
      const target = locate(url)
      const [tab, ...above] = stack.splice(0)
      if (!above.length) tab?.setVisible(false)
      for (const page of above.reverse()) page.unload()
      if (!tabs.has(target.pathname)) tabs.set(target.pathname, openPage(app, render, target))
      stack.push(tabs.get(target.pathname)!)
      showTop()
    },
  }

  return { api, current, instances: () => stack.map((page) => page.instance) }
}
