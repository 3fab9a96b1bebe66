import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { codeBlocks } from '../support/markdown'

const KIT = 'wx-db-service/testing'

/** The sample shop takes no payments, so that sample gets functions that do. */
function requireWithPayments(name) {
  const functionsRoot = join(__dirname, 'fixtures/cloudfunctions')
  return { createLocalCloud: (options) => require(name).createLocalCloud({ ...options, functionsRoot }) }
}

// test/package runs menu.test.js, from the tarball.
const samples = codeBlocks('docs/en/testing.md').filter(
  ({ language, label }) => language === 'js' && label !== 'menu.test.js',
)

describe.each(samples)('$label', ({ label, text }) => {
  new Function('require', 'jest', text)(label === 'pay.test.js' ? requireWithPayments : require, jest)
})

describe('the manual', () => {
  const program = ts.createProgram(['testing/index.ts'], { strict: true, types: [], lib: ['lib.es2022.d.ts'] })
  const checker = program.getTypeChecker()
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile('testing/index.ts')))
  const fields = exported
    .filter(({ name }) => /Options$|^(Mounted\w+|Phone|LocalCloud|Realm|Caller|FaultDetails)$/.test(name))
    .flatMap((symbol) => checker.getDeclaredTypeOfSymbol(symbol).getProperties())
  // A phone calls these two on its cloud, and a test never does.
  const names = [...exported, ...fields].map(({ name }) => name).filter((name) => !/^(request|subscribe)$/.test(name))

  test.each(['en', 'zh'])('names every export, option and member in docs/%s', (language) => {
    const prose = readFileSync(`docs/${language}/testing.md`, 'utf8').replace(/```[^]*?```/g, '')
    const written = prose.match(/`[^`]+`/g).flatMap((span) => span.match(/\w+/g))
    expect(names).toEqual(expect.arrayContaining([...Object.keys(require(KIT)), 'rateLimit', 'killAfter', 'waitFor']))
    expect(names.filter((name) => !written.includes(name))).toEqual([])
  })
})
