import { resolve } from 'node:path'
// Jest's fake timers leave these alone.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { openPagesOf } from '../phone/open-pages'
import { componentRuntime } from './runtime'
import { launchApp, register, rootOf } from './units'

const POLL_EVERY = 10

export interface MountOptions {
  /** What `onLoad` gets. */
  query?: Record<string, string>
  /** A component's properties. */
  properties?: Record<string, unknown>
  /** `false` leaves app.js out. */
  app?: boolean
}

/* eslint-disable @typescript-eslint/no-explicit-any -- a test reads whatever its page holds */
/** A `target` is an element's whole text, or a CSS selector. It also reaches into components. */
export interface MountedPage {
  /** The page's `this`. */
  instance: any
  readonly data: any
  /** The argument of every `setData` so far. */
  updates: Record<string, unknown>[]
  /** The text of the page, or of `target`. */
  text(target?: string): string
  /** The text of each match. */
  texts(target: string): string[]
  /** The value that the template gives an attribute. */
  attribute(target: string, name: string): unknown
  /** Does nothing to a disabled element. */
  tap(target: string): Promise<void>
  input(target: string, value: string): Promise<void>
  trigger(target: string, event: string, detail?: object): Promise<void>
  pullDown(): Promise<void>
  reachBottom(): Promise<void>
  hide(): Promise<void>
  show(): Promise<void>
  unload(): Promise<void>
  /** Waits in real time, 10 s by default, until the page shows a text or a condition holds. */
  waitFor(expected: string | (() => unknown), timeout?: number): Promise<void>
}
/* eslint-enable @typescript-eslint/no-explicit-any */

type Rendered = Element & { __wxElement?: { _vt?: { attrs: { name: string; value: unknown }[] } } }

const textOf = (element: Element) => (element.textContent ?? '').replace(/\s+/g, ' ').trim()
const attributeOf = (element: Rendered, name: string) =>
  element.__wxElement?._vt?.attrs.find((attribute) => attribute.name === name)?.value

function isDisabled(element: Element | null): boolean {
  return !!element && (!!attributeOf(element, 'disabled') || isDisabled(element.parentElement))
}

/** Opens a page or component, given by its path without an extension, on the installed phone. */
export async function mountPage(path: string, options: MountOptions = {}): Promise<MountedPage> {
  const simulate = componentRuntime()
  const root = rootOf(resolve(path))
  if (options.app ?? true) launchApp(root)
  const page = simulate.render(register(simulate, resolve(path), root) as never, options.properties as never)
  const instance = page.instance as unknown as Record<string, ((...args: unknown[]) => unknown) | undefined>
  const dom = page.dom as Element

  const updates: MountedPage['updates'] = []
  const setData = instance.setData!
  instance.setData = (update, done) => {
    updates.push(JSON.parse(JSON.stringify(update)) as Record<string, unknown>)
    setData(update, done)
  }

  function matches(target: string): Element[] {
    const byText = [...dom.querySelectorAll('*')].filter((element) => textOf(element) === target)
    const innermost = byText.filter((element) => !byText.some((other) => other.parentElement === element))
    try {
      return innermost.length ? innermost : [...dom.querySelectorAll(target)]
    } catch {
      return [] // It is a text that the page lacks, and no selector.
    }
  }

  function find(target: string): Element {
    const [element] = matches(target)
    if (!element) throw new Error(`Nothing matches "${target}". The page shows: ${textOf(dom)}`)
    return element
  }

  async function trigger(target: string, event: string, detail = {}): Promise<void> {
    const element = find(target)
    // miniprogram-simulate's selectors stop at a component's edge, but its dispatcher needs only the element.
    if (!isDisabled(element)) page.dispatchEvent.call({ dom: element }, event, { detail })
    await nextTurn()
  }

  async function lifecycle(handler: string, forComponents?: 'show' | 'hide'): Promise<void> {
    // The package's typings leave this method out.
    if (forComponents)
      (page as unknown as { triggerPageLifeTime(name: string): void }).triggerPageLifeTime(forComponents)
    instance[handler]?.()
    await nextTurn()
  }

  const openPages = openPagesOf(wx)
  const detach = () => void (openPages.delete(detach) && page.detach())
  openPages.add(detach)
  page.attach(document.createElement('div'))
  instance.onLoad?.(options.query ?? {})
  await lifecycle('onShow', 'show')
  await lifecycle('onReady')

  return {
    instance,
    get data() {
      return page.data
    },
    updates,
    text: (target) => textOf(target ? find(target) : dom),
    texts: (target) => matches(target).map(textOf),
    attribute: (target, name) => attributeOf(find(target), name),
    tap: (target) => trigger(target, 'tap'),
    input: (target, value) => trigger(target, 'input', { value }),
    trigger,
    pullDown() {
      void wx.startPullDownRefresh()
      return lifecycle('onPullDownRefresh')
    },
    reachBottom: () => lifecycle('onReachBottom'),
    hide: () => lifecycle('onHide', 'hide'),
    show: () => lifecycle('onShow', 'show'),
    async unload() {
      instance.onUnload?.()
      detach()
      await nextTurn()
    },
    async waitFor(expected, timeout = 10_000) {
      const holds = typeof expected === 'string' ? () => textOf(dom).includes(expected) : expected
      for (let waited = 0; !(await holds()); waited += POLL_EVERY) {
        if (waited >= timeout)
          throw new Error(`Waited ${timeout} ms for ${String(expected)}. The page shows: ${textOf(dom)}`)
        await sleep(POLL_EVERY)
      }
    },
  }
}
