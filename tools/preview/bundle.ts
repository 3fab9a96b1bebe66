import { join } from 'node:path'
import { build, type BuildOptions } from 'esbuild'
import { openProject } from '../../testing/loader/project'
import { CLIENT } from './host/types'
import { takeSnapshot } from './snapshot'
import { compileStyles } from './wxss'

async function bundle(input: BuildOptions): Promise<string> {
  const { outputFiles } = await build({ ...input, bundle: true, write: false, charset: 'utf8', logLevel: 'silent' })
  return outputFiles[0]!.text
}

export const bundlePanel = () => bundle({ entryPoints: [join(__dirname, 'panel/index.ts')] })

/** The mini-program and its host as one script. */
export async function bundleApp(root: string): Promise<string> {
  const snapshot = takeSnapshot(openProject(root), [CLIENT])
  const styles = compileStyles(root, Object.values(snapshot.units))
  const contents = `require('./host/index.ts').start(${JSON.stringify(snapshot)}, ${JSON.stringify(styles)})`
  return bundle({ stdin: { contents, resolveDir: __dirname } })
}
