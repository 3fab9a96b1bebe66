import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const WXS_TAG = /<wxs\b([^>]*?)(?:\/>|>(.*?)<\/wxs>)/gs
const WXS_REQUIRE = /\brequire\(\s*["']([^"']+)["']\s*\)/g
const WXS_GLOBALS = 'const getDate = (...args) => new Date(...args), getRegExp = (...args) => new RegExp(...args);'

/** Reads a .wxml file for miniprogram-simulate, whose WXS has no `src`, `require`, `getDate` or `getRegExp`. */
export function readTemplate(file: string, root: string): string {
  const inlineRequires = (code: string, from: string): string =>
    code.replace(WXS_REQUIRE, (_, reference: string) => {
      const target = reference.startsWith('/') ? join(root, reference) : join(dirname(from), reference)
      const body = inlineRequires(readFileSync(target, 'utf8'), target)
      return `(function (module) {${body}\n; return module.exports })({ exports: {} })`
    })

  const template = readFileSync(file, 'utf8')
    .replace(/<!--.*?-->/gs, '')
    .replace(WXS_TAG, (_, attributes: string, inline: string = '') => {
      const attribute = (name: string) => new RegExp(`\\b${name}=["']([^"']+)`).exec(attributes)?.[1]
      const code = attribute('src') ? `module.exports = require("${attribute('src')}")` : inline
      return `<wxs module="${attribute('module')}">${WXS_GLOBALS}${inlineRequires(code, file)}</wxs>`
    })
  return template.trim() || '<block/>'
}
