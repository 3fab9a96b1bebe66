import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import ts from 'typescript'
import { codeBlocks } from '../support/markdown'
import { sample } from './manual'

const codeOf = (file) => codeBlocks(file).map(({ language, label, text }) => ({ language, label, text }))

test('the manual has the same pages in both languages', () => {
  expect(readdirSync('docs/zh')).toEqual(readdirSync('docs/en'))
})

test.each(readdirSync('docs/en'))('%s has the same code in both languages', (page) => {
  expect(codeOf(`docs/zh/${page}`)).toEqual(codeOf(`docs/en/${page}`))
})

function problemsOf(source) {
  const file = resolve('functions.ts')
  const options = {
    strict: true,
    skipLibCheck: true,
    lib: ['lib.es2022.d.ts'],
    types: ['miniprogram-api-typings'],
    paths: { 'wx-db-service': [resolve('miniprogram/db-service/index.ts')] },
  }
  const host = ts.createCompilerHost(options)
  host.readFile = (name) => (name === file ? source : ts.sys.readFile(name))
  const program = ts.createProgram([file], options, host)
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program, program.getSourceFile(file)), host)
}

test('the declared function compiles, and a misspelt call of it does not', () => {
  const source = sample('miniprogram/functions.ts')
  expect(problemsOf(`${source}\nPage({ onLoad() { this.dbLoad('shop', 'getShop', { id: 'a' }) } })`)).toBe('')
  expect(problemsOf(source.replace("dbRequest('getShop'", "dbRequest('getShip'"))).toContain('getShip')
})
