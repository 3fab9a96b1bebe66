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
  // Plain assignments are far smaller than esbuild's CommonJS helpers, and Node's ESM loader finds them too.
  const script = outputFiles[0]!.text.replace(/^export \{([^}]*)\};/m, (_, names: string) =>
    names.replace(/(\w+),?/g, 'exports.$1 = $1;'),
  )
  mkdirSync(OUTPUT, { recursive: true })
  writeFileSync(`${OUTPUT}/index.js`, `${await shrink(script)}\n`)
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
