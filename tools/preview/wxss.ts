import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse, type AtRule } from 'postcss'
import selectorParser from 'postcss-selector-parser'
import { styleScopeOf, type Unit } from '../../testing/loader/types'

/** The screen is 750 rpx wide. */
const RPX_PER_VW = 7.5

function isolate(selector: string, scope: string): string {
  const prefixed = selectorParser((root) => root.walkClasses((node) => void (node.value = `${scope}--${node.value}`)))
  return prefixed.processSync(selector).replace(':host', `[wx-host="${scope}"]`)
}

/** On a phone each page has a document of its own. Here they share one. */
const confine = (selector: string, page: string) => `:where([data-page="${page}"]) ${selector}`

function compile(root: string, path: string, rewrite: (selector: string) => string): string {
  const file = `${path}.wxss`
  if (!existsSync(join(root, file))) return ''
  const sheet = parse(readFileSync(join(root, file), 'utf8'), { from: file })
  sheet.walkAtRules('import', (rule) => {
    throw rule.error('The preview does not support @import.')
  })
  sheet.walkRules((rule) => {
    if ((rule.parent as AtRule).name !== 'keyframes') rule.selectors = rule.selectors.map(rewrite)
  })
  sheet.replaceValues(/[\d.]+rpx/g, (length) => `${parseFloat(length) / RPX_PER_VW}vw`)
  return sheet.toString()
}

/** All of the app's WXSS as one style sheet. */
export function compileStyles(root: string, units: Unit[]): string {
  const sheets = units.map(({ path, config }) =>
    compile(root, path, (selector) =>
      config.component ? isolate(selector, styleScopeOf(path)) : confine(selector, path),
    ),
  )
  return [compile(root, 'app', (selector) => selector), ...sheets].join('\n')
}
