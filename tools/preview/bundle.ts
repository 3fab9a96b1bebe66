import { join } from 'node:path'
import { build, type BuildOptions } from 'esbuild'
import { findUnits } from './units'
import { compileTemplates } from './wxml'
import { compileStyles, scopeOf } from './wxss'

async function bundle(input: BuildOptions): Promise<string> {
  const { outputFiles } = await build({ ...input, bundle: true, write: false, charset: 'utf8', logLevel: 'silent' })
  return outputFiles[0]!.text
}

export const bundlePanel = () => bundle({ entryPoints: [join(__dirname, 'panel/index.ts')] })

/** The mini-program and its host as one script. Each unit's code runs when the host asks for it. */
export async function bundleApp(root: string): Promise<string> {
  const { app, units } = findUnits(root)
  const text = JSON.stringify
  const entries = units.map(
    ({ path, config }) =>
      `{ ...${text({ path, config, scope: scopeOf(path) })}, run: () => require(${text(`./${path}`)}) }`,
  )
  const contents = `
    require(${text(join(__dirname, 'host/index.ts'))}).launch({
      config: ${text(app)},
      styles: ${text(compileStyles(root, units))},
      templates: ${compileTemplates(root, units)},
      units: [${entries.join()}],
      runApp: () => require('./app'),
      watch: (onEvent) => require('./db-service/index').configure({ onEvent }),
    })`
  return bundle({ stdin: { contents, resolveDir: root } })
}
