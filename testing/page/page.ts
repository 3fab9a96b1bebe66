import type { GeneralComponent } from 'glass-easel'
import type { Launch } from '../loader/runtime/launch'
import type { OpenPage } from '../loader/runtime/page'
import { attributesOf } from '../loader/runtime/template-engine'
import type { Phone } from '../phone/phone'
import { input, tap, trigger } from './gestures'
import type { Steps } from './steps'
import { draw, matches, type Drawn } from './tree'
import type { MountedApp, MountedPage } from './types'

interface Surroundings {
  app: MountedApp
  phone: Phone
  steps: Steps
  launch: Launch
}

/** A test's hold on a page. `roots` are the page and its custom tab bar. */
export function createPage(
  page: OpenPage,
  roots: GeneralComponent[],
  { app, phone, steps, launch }: Surroundings,
): MountedPage {
  const updates: MountedPage['updates'] = []
  page.onUpdate = (update) => updates.push(JSON.parse(JSON.stringify(update)) as Record<string, unknown>)

  const drawn = () => roots.map((root) => draw(root))
  const wholeText = () =>
    drawn()
      .map(({ text }) => text)
      .join('')

  function find(target: string): Drawn {
    const [first] = matches(drawn(), target)
    if (!first) throw new Error(`Nothing matches "${target}". The page shows: ${wholeText()}`)
    return first
  }

  const act = (action: () => void) =>
    steps.take(() => {
      if (launch.hasEnded())
        throw new Error(`${page.path} ended with its launch. Use the page that the new launch opened.`)
      action()
    })

  return {
    instance: page.instance,
    get data() {
      return page.instance.data
    },
    route: page.path,
    app,
    updates,
    text: (target) => (target ? find(target).text : wholeText()),
    texts: (target) => matches(drawn(), target).map(({ text }) => text),
    attribute: (target, name) => attributesOf(find(target).element)[name],
    tap: (target) => act(() => tap(find(target), phone.wx)),
    input: (target, value) => act(() => input(find(target), value)),
    trigger: (target, event, detail) => act(() => trigger(find(target), event, detail)),
    pullDown: () =>
      act(() => {
        void phone.wx.startPullDownRefresh()
        page.call('onPullDownRefresh')
      }),
    reachBottom: () => act(() => page.call('onReachBottom')),
    hide: () => act(() => page.setVisible(false)),
    show: () => act(() => page.setVisible(true)),
    unload: () => steps.take(() => void (launch.hasEnded() || launch.router.unload(page))),
    waitFor: (expected, timeout) => steps.waitFor(expected, wholeText, timeout),
  }
}
