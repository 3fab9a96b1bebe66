import { readFileSync, readdirSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import ts from 'typescript'
import { blocks, sample } from './manual'

test.each(blocks.map(({ label }) => label))('a test here uses the sample "%s"', (label) => {
  const tests = readdirSync(__dirname).map((file) => readFileSync(join(__dirname, file), 'utf8'))
  expect(label).not.toBe('')
  expect(tests.join()).toMatch(new RegExp(`(sample|load|loadSample)\\('(${label}|${basename(label)})'`))
})

function problemsOf(source) {
  const file = resolve('functions.ts')
  const options = {
    strict: true,
    skipLibCheck: true,
    lib: ['lib.es2022.d.ts'],
    types: [],
    paths: { 'wx-db-service': [resolve('miniprogram/db-service/index.ts')] },
  }
  const host = ts.createCompilerHost(options)
  host.readFile = (name) => (name === file ? source : ts.sys.readFile(name))
  const program = ts.createProgram([file], options, host)
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program, program.getSourceFile(file)), host)
}

test('the declared function compiles, and a misspelt call of it does not', () => {
  const source = sample('miniprogram/functions.ts')
  expect(problemsOf(source)).toBe('')
  expect(problemsOf(source.replace("dbRequest('getShop'", "dbRequest('getShip'"))).toContain('getShip')
})
