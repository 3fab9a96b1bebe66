/** What WeChat draws around and over a page. */
import type { Phone } from '../../../testing/phone/index'
import { byId, element } from '../dom'
import type { Navigation, OpenPage } from './router'
import type { AppConfig } from './types'

export function drawFrame({ tabBar }: AppConfig, page: OpenPage, navigation: Navigation): void {
  const onTab = tabBar.list.some((tab) => tab.pagePath === page.path)
  document.body.style.background = page.config.navigationBarBackgroundColor ?? ''
  byId('title').textContent = page.config.navigationBarTitleText ?? ''
  Object.assign(byId('back'), { hidden: onTab, onclick: () => navigation.navigateBack() })

  const tabs = tabBar.list.map(({ pagePath, text, iconPath, selectedIconPath }) => {
    const selected = pagePath === page.path
    const icon = Object.assign(new Image(), { src: selected ? selectedIconPath : iconPath, alt: '' })
    const tab = element('button', 'host-tab', icon, text)
    tab.style.color = selected ? tabBar.selectedColor : tabBar.color
    if (!selected) tab.onclick = () => navigation.switchTab({ url: `/${pagePath}` })
    return tab
  })
  byId('tabs').replaceChildren(...(onTab ? tabs : []))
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
