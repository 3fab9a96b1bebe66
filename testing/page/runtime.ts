import type * as Jsdom from 'jsdom'
import type * as Simulate from 'miniprogram-simulate'
import { requirePeers } from '../peers'

let runtime: { simulate: typeof Simulate; stubs: object } | undefined

function start() {
  const load = requirePeers('mountPage', ['miniprogram-simulate', ...(globalThis.document ? [] : ['jsdom'])])
  // Jest's own jsdom environment hides Node globals that the local cloud needs, so a test need not ask for it.
  if (!globalThis.document) {
    const { window } = new (load('jsdom') as typeof Jsdom).JSDOM()
    Object.assign(globalThis, { window, document: window.document, CustomEvent: window.CustomEvent })
  }
  // Loading miniprogram-simulate replaces `wx` with its stubs.
  const global = globalThis as { wx?: object }
  const installed = global.wx
  delete global.wx
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- it must see the test's globals, not Node's
    return { simulate: require('miniprogram-simulate') as typeof Simulate, stubs: global.wx! }
  } finally {
    global.wx = installed
  }
}

/** WeChat's component runtime. Its stubs stand in for the `wx` functions that the phone lacks. */
export function componentRuntime(): typeof Simulate {
  if (typeof wx === 'undefined') throw new Error('There is no wx. Call phone.install() before mountPage().')
  runtime ??= start()
  Object.assign(wx, { ...runtime.stubs, ...wx })
  return runtime.simulate
}
