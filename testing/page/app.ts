import { Element, EmptyComposedBackendContext } from 'glass-easel'
import { openProject } from '../loader/project'
import { launch, type Launch } from '../loader/runtime/launch'
import { isTab, type OpenPage } from '../loader/runtime/page'
import { parseUrl } from '../loader/runtime/router'
import type { Phone } from '../phone/phone'
import { createPage } from './page'
import { createSharing } from './sharing'
import { createSteps } from './steps'
import type { MountedApp, MountedPage, MountOptions } from './types'

/** One mini-program on one phone. It launches when a page is mounted, and anew after `phone.relaunch()`. */
export function createApp(phone: Phone, root: string) {
  const project = openProject(root)
  const steps = createSteps(phone)
  const sharing = createSharing(project)
  const handles = new WeakMap<OpenPage, MountedPage>()
  let latest: Launch | undefined

  function running(): Launch {
    if (!latest || latest.hasEnded()) throw new Error('The app is not running. Call app.relaunch(), or mount a page.')
    return latest
  }

  function startProcess(): Launch {
    const started = launch(project, {
      phone,
      backend: new EmptyComposedBackendContext(),
      frame: steps.frame,
      onError: steps.fail,
      intercept: sharing.intercept,
      onEnd() {
        sharing.endLaunch()
        steps.throwFailure()
      },
      attach(page, roots) {
        handles.set(page, createPage(page, roots, { app, phone, steps, launch: started }))
        for (const root of roots) Element.pretendAttached(root)
      },
    })
    // For the test, and for the modules that it shares with the app.
    Object.assign(globalThis, started.globals)
    return started
  }

  function firstPage(): string {
    const path = project.config.entryPagePath ?? project.config.pages[0]
    if (!path) throw new Error(`The app.json in ${root} lists no pages.`)
    return path
  }

  async function mount(path = firstPage(), options: MountOptions = {}): Promise<MountedPage> {
    const destination = { path, query: options.query, properties: options.properties }
    sharing.replace(options.modules)
    const page = await steps.take(() => {
      project.unit(path)
      if (!latest || latest.hasEnded()) latest = startProcess()
      if (options.app ?? true) latest.start(destination, options.scene)
      return latest.router.push(destination)
    })
    return handles.get(page)!
  }

  async function go(...[kind, options]: Parameters<Launch['router']['navigate']>): Promise<MountedPage> {
    await steps.take(() => running().router.navigate(kind, options))
    return app.page
  }

  const app: MountedApp = {
    get instance() {
      return running().globals.getApp()
    },
    get pages() {
      return running().router.stack.map((page) => handles.get(page)!)
    },
    get page() {
      const page = app.pages.at(-1)
      if (!page) throw new Error('The app has no page open.')
      return page
    },
    open(url) {
      const fromRoot = url.replace(/^\/?/, '/')
      return go(isTab(project, parseUrl(fromRoot).path) ? 'switchTab' : 'navigateTo', { url: fromRoot })
    },
    back: () => go('navigateBack', {}),
    async relaunch(url) {
      const { path, query } = parseUrl(url ?? firstPage())
      phone.relaunch()
      await mount(path, { query })
      return app.page
    },
    require: (request) => running().require(request),
    waitFor: (expected, timeout) => steps.waitFor(expected, () => app.page.text(), timeout),
  }

  return { mount }
}
