/** Stands in for the WeChat app: it gives the mini-program its globals and launches it. */
import { element } from '../dom'
import { drawFrame, drawOverlays } from './frame'
import { onPullDown } from './gestures'
import { createRenderer } from './renderer'
import { createRouter } from './router'
import type { CompiledApp, PanelWindow } from './types'

interface AppDefinition {
  onLaunch?(options: object): void
  onShow?(options: object): void
}

export function launch(compiled: CompiledApp): void {
  const { phone, onCallEvent } = window.parent as PanelWindow
  document.head.append(element('style', '', compiled.styles))

  let app: AppDefinition = {}
  Object.assign(window, {
    wx: { ...phone.wx },
    App: (definition: AppDefinition) => void (app = definition),
    getApp: () => app,
  })
  compiled.runApp()
  app.onLaunch?.({})
  app.onShow?.({})
  compiled.watch(onCallEvent)

  const router = createRouter(compiled, createRenderer(compiled), (page) =>
    drawFrame(compiled.config, page, router.api),
  )
  Object.assign(wx, router.api)

  function pullDown(): void {
    const page = router.current()
    if (!page.config.enablePullDownRefresh || phone.screen.refreshing) return
    page.screen.scrollTop = 0
    void wx.startPullDownRefresh()
    page.call('onPullDownRefresh')
  }
  Object.assign(window, { pullDown, getCurrentPages: router.instances })
  onPullDown(() => router.current().screen, pullDown)

  drawOverlays(phone)
  router.api.switchTab({ url: `/${compiled.config.pages[0]}` })
}
