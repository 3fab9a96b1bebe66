import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'

const apps = join(__dirname, 'apps')
const options = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  checkJs: true,
  module: ts.ModuleKind.CommonJS,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  lib: ['lib.es2022.d.ts'],
  types: ['miniprogram-api-typings'],
  // The sources, since `npm test` builds no declarations. test/package checks the built ones.
  paths: {
    'wx-db-service': [join(__dirname, '../../miniprogram/db-service/index.ts')],
    'wx-db-service/server': [join(__dirname, '../../server/index.ts')],
  },
}

// An app's declarations reach its whole program, so each is compiled alone.
test.each(readdirSync(apps))('the app in %s compiles, and its marked mistakes do not', (file) => {
  const host = ts.createCompilerHost(options)
  const program = ts.createProgram([join(apps, file)], options, host)
  const problems = ts.getPreEmitDiagnostics(program, program.getSourceFile(join(apps, file)))
  expect(ts.formatDiagnostics(problems, host)).toBe('')
})
