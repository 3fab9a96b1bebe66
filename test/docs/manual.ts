import { readFileSync } from 'node:fs'
import { lexer } from 'marked'
import { codeBlocks, runModule } from '../support/markdown'

const PAGES = ['migrating', 'idempotent', 'reference', 'errors', 'formats', 'checked']

export const blocks = PAGES.flatMap((page) => codeBlocks(`docs/${page}.md`))
export const sample = (label) => blocks.find((block) => block.label === label).text

/** Runs one of the mini-program's files, as the manual gives it. */
export const loadSample = (file, client, scope = {}) =>
  runModule(sample(`miniprogram/${file}`), { require: (name) => ({ 'wx-db-service': client })[name], ...scope })

/** The cells of the tables that stand directly under a heading. */
export function rowsUnder(page, heading): string[][] {
  let current
  return lexer(readFileSync(`docs/${page}.md`, 'utf8')).flatMap((token) => {
    if (token.type === 'heading') current = token.text
    return token.type === 'table' && current === heading ? token.rows.map((row) => row.map(({ text }) => text)) : []
  })
}

/** The names in backticks, without their arguments. */
export const namesIn = (text) => [...text.matchAll(/`([^`(]+)[^`]*`/g)].map((match) => match[1])
