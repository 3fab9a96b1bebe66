import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { shrink } from './shrink'
import { privateNames } from './private-names'

const SOURCE = 'miniprogram/db-service'
const OUTPUT = 'dist/miniprogram'

/** One ES2017 CommonJS file, since 构建 npm copies it as it is and every byte counts against an app's 2 MB. */
async function buildLibrary(): Promise<void> {
  const entry = `${SOURCE}/index.ts`
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    format: 'esm',
    target: 'es2017',
    mangleProps: new RegExp(`^(${privateNames(entry).join('|')})$`),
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
