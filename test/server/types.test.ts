import { join } from 'node:path'
import ts from 'typescript'

test('the wrappers take the real SDK’s typings, and keep a handler’s own event and result types', () => {
  const program = ts.createProgram([join(__dirname, 'types.fixture.ts')], {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.Node16,
    lib: ['lib.es2022.d.ts'],
    types: ['node'],
  })
  const problems = ts.getPreEmitDiagnostics(program)
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([])
})
