import { readFileSync } from 'node:fs'
import { lexer } from 'marked'

export interface CodeBlock {
  /** The text of the nearest heading above it. */
  heading: string
  language: string
  /** What follows the language on the fence, such as a file's path. */
  label: string
  text: string
}

/** The code blocks of a Markdown file, in order. */
export function codeBlocks(file: string): CodeBlock[] {
  let heading = ''
  return lexer(readFileSync(file, 'utf8')).flatMap((token) => {
    if (token.type === 'heading') heading = token.text
    if (token.type !== 'code') return []
    const [language = '', ...label] = (token.lang ?? '').split(' ')
    return [{ heading, language, label: label.join(' '), text: token.text }]
  })
}

/** The text of the block with this label. */
export const codeBlock = (file: string, label: string): string =>
  codeBlocks(file).find((block) => block.label === label)!.text

/** Runs a block as a CommonJS module and returns its exports. `scope` holds its free names, such as `require`. */
export function runModule(text: string, scope: Record<string, unknown>) {
  const module = { exports: {} }
  new Function('module', 'exports', ...Object.keys(scope), text)(module, module.exports, ...Object.values(scope))
  return module.exports
}
