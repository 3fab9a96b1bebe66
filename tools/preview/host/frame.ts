/** What WeChat draws around and over a page. */
import type { OpenPage } from '../../../testing/loader/runtime/page'
import type { Router } from '../../../testing/loader/runtime/router'
import type { AppConfig } from '../../../testing/loader/types'
import type { Phone } from '../../../testing/phone/index'
import { byId, element } from '../dom'

export function drawFrame({ tabBar }: AppConfig, page: OpenPage, router: Router): void {
  document.body.style.background = page.config.navigationBarBackgroundColor ?? ''
  byId('title').textContent = page.config.navigationBarTitleText ?? ''
  Object.assign(byId('back'), { hidden: router.stack.length < 2, onclick: () => router.navigate('navigateBack', {}) })

  const tabs = (page.isTab && !page.tabBar ? tabBar!.list : []).map(
    ({ pagePath, text, iconPath, selectedIconPath }) => {
      const selected = pagePath === page.path
      const icon = Object.assign(new Image(), { src: selected ? selectedIconPath : iconPath, alt: '' })
      const tab = element('button', 'host-tab', icon, text)
      tab.style.color = (selected ? tabBar!.selectedColor : tabBar!.color) ?? ''
      if (!selected) tab.onclick = () => router.navigate('switchTab', { url: `/${pagePath}` })
      return tab
    },
  )
  byId('tabs').replaceChildren(...tabs)
}

/** The simulated phone records these and has no events for them, so they are read on each frame. */
export function drawOverlays(phone: Phone): void {
  const { loading, toast, refreshing } = phone.screen
  const text = loading ?? toast
  const box = byId('toast')
  box.hidden = text === undefined
  if (box.textContent !== (text ?? '')) box.textContent = text ?? ''
  box.classList.toggle('host-loading', loading !== undefined)
  byId('refresher').classList.toggle('host-open', refreshing)
  requestAnimationFrame(() => drawOverlays(phone))
}
