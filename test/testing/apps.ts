import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createPhone, inlineCloud, mountApp, mountPage } from 'wx-db-service/testing'
import { writeFiles } from '../support/files'

/** The files of a page or component. */
export const unit = (path, wxml, js = 'Page({})', json = {}) => ({
  [`${path}.wxml`]: wxml,
  [`${path}.js`]: js,
  [`${path}.json`]: json,
})

/** Gives each test a phone, and a way to write a mini-program for it. */
export function useApps(functions = {}) {
  let folder
  const kit = {
    phone: undefined,

    /** Returns the app's root. Vant and this package are installed beside it. A file that is no text is JSON. */
    write(files) {
      const root = join(folder, 'miniprogram')
      const entries = Object.entries({ 'app.json': { pages: ['pages/a'] }, ...files })
      const texts = entries.map(([file, value]) => [file, typeof value === 'string' ? value : JSON.stringify(value)])
      writeFiles(root, Object.fromEntries(texts))
      return root
    },
    open: (files, options?) => mountPage(join(kit.write(files), 'pages/a'), options),
    launch: (files, options?) => mountApp(kit.write(files), options),
  }

  beforeEach(() => {
    jest.resetModules()
    folder = mkdtempSync(join(tmpdir(), 'app-'))
    mkdirSync(join(folder, 'node_modules'))
    symlinkSync(resolve('.'), join(folder, 'node_modules/wx-db-service'))
    symlinkSync(resolve('node_modules/@vant'), join(folder, 'node_modules/@vant'))
    kit.phone = createPhone(inlineCloud(functions)).install()
  })

  afterEach(() => {
    kit.phone.close()
    jest.useRealTimers()
    jest.restoreAllMocks()
    rmSync(folder, { recursive: true })
  })

  return kit
}
