import { Component, Element, type GeneralComponent } from 'glass-easel'
import { CUSTOM_TAB_BAR, type Project, type WindowConfig } from '../types'
import { createChannel, type EventChannel } from './channel'
import { callHandler, type Fields, type Host, type Thread } from './host'
import type { Units } from './units'

export interface Destination {
  path: string
  query?: Record<string, string>
  properties?: Fields
  channel?: EventChannel
  /** A test put it there, in place of a user who would have come from some other page. */
  placed?: boolean
}

export interface OpenPage {
  id: number
  path: string
  config: WindowConfig
  isTab: boolean
  placed: boolean
  channel: EventChannel
  component: GeneralComponent
  tabBar?: GeneralComponent
  /** The page's `this`. */
  instance: Fields
  visible: boolean
  /** Hears each of the page's own `setData` calls. */
  onUpdate?(update: Fields): void
  /** Attaches the page and calls `onLoad`. */
  load(): void
  call(handler: string, ...args: unknown[]): void
  setVisible(visible: boolean): void
  /** Detaches the page's components, with no word to the page. */
  remove(): void
}

const pages = new WeakMap<GeneralComponent, OpenPage>()
let lastId = 0

/** The page that a component is in. */
export function pageOf(component: GeneralComponent): OpenPage | undefined {
  const owner = component.ownerShadowRoot?.getHostNode()
  return owner ? pageOf(owner) : pages.get(component)
}

export const isTab = ({ config }: Project, path: string) =>
  !!config.tabBar?.list?.some(({ pagePath }) => pagePath.replace(/^\//, '') === path)

/** Returns the way to make a page, which is not yet loaded. */
export function pageMaker(project: Project, units: Units, host: Host, thread: Thread) {
  return ({ path, query = {}, properties, channel = createChannel(), placed = false }: Destination): OpenPage => {
    let removed = false
    let takeOff: (() => void) | void
    const roots = () => [page.component, ...(page.tabBar ? [page.tabBar] : [])]

    const page = {
      id: ++lastId,
      path,
      config: { ...project.config.window, ...project.unit(path).config },
      isTab: isTab(project, path),
      channel,
      placed,
      visible: false,
      call: (handler, ...args) => void thread.run(() => callHandler(page.instance, handler, ...args)),

      load() {
        takeOff = host.attach(page, roots())
        page.call('onLoad', page.instance.options)
        thread.later(() => removed || page.call('onReady'))
      },

      setVisible(visible) {
        page.visible = visible
        for (const root of roots()) root.triggerPageLifetime(visible ? 'show' : 'hide', [])
        page.call(visible ? 'onShow' : 'onHide')
      },

      remove() {
        removed = true
        page.visible = false
        for (const root of roots()) Element.pretendDetached(root)
        takeOff?.()
      },
    } as OpenPage

    page.component = units.create(path, 'page', host.backend, (component) => {
      pages.set(component, page)
      page.component = component
      page.instance = component.getMethodCaller()
      // A page that is a Component gets its query as properties too.
      const given = Object.entries({ ...query, ...properties }).filter(([name]) =>
        Component.hasProperty(component, name),
      )
      if (given.length) component.setData(Object.fromEntries(given) as never)
    })
    Object.assign(page.instance, { route: path, __route__: path, options: { ...query } })
    if (page.isTab && project.config.tabBar?.custom)
      page.tabBar = units.create(CUSTOM_TAB_BAR, 'tab-bar', host.backend, (tabBar) => pages.set(tabBar, page))
    return page
  }
}
