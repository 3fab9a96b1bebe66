import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { build } from 'esbuild'
import ts from 'typescript'
import { shortEquality } from './equality'
import { privateNames } from './private-names'
import { shrink } from './shrink'

const SOURCE = 'miniprogram/db-service'
const OUTPUT = 'dist/miniprogram'

/** One ES2017 CommonJS file, since 构建 npm copies it as it is and every byte counts against an app's 2 MB. */
async function buildLibrary(): Promise<void> {
  const entry = resolve(SOURCE, 'index.ts')
  const program = ts.createProgram([entry], {
    target: ts.ScriptTarget.ES2017,
    lib: ['lib.es2017.d.ts'],
    types: ['miniprogram-api-typings'],
    strict: true,
  })
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    format: 'esm',
    target: 'es2017',
    mangleProps: new RegExp(`^(${privateNames(program).join('|')})$`),
    plugins: [shortEquality(program)],
  })
  const [, body, names] = /^([^]*)^export (\{[^}]*\});/m.exec(outputFiles[0]!.text)!
  // This is far smaller than esbuild's CommonJS helpers. The dead line is how esbuild names exports for Node's import.
  const script = await shrink(`${body}module.exports = ${names}`)
  mkdirSync(OUTPUT, { recursive: true })
  writeFileSync(`${OUTPUT}/index.js`, `${script}\n0&&(module.exports=${names!.replace(/\s/g, '')});\n`)
}

async function buildComponent(): Promise<void> {
  const [from, to] = [`${SOURCE}/request-state`, `${OUTPUT}/request-state`]
  cpSync(from, to, { recursive: true, filter: (file) => !file.endsWith('.ts') })
  await build({ entryPoints: [`${from}/index.ts`], outdir: to, format: 'cjs', target: 'es2017', charset: 'utf8' })
}

export async function buildClient(): Promise<void> {
  await buildLibrary()
  await buildComponent()
}
