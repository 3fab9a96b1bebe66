import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { build, type BuildOptions } from 'esbuild'
import { version } from '../../package.json'
import { buildKit } from './kit'

const forNode: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node16',
  packages: 'external',
  charset: 'utf8',
}

/** The server half has no dependencies, so it carries its query matcher, and that one's licence. */
const forFunctions: BuildOptions = {
  ...forNode,
  target: 'node12.17',
  packages: 'bundle',
  external: ['wx-server-sdk'],
  mainFields: ['module', 'main'],
}
const footer = () => ({ js: `/*! Includes mingo.\n${readFileSync('node_modules/mingo/LICENSE', 'utf8')}*/` })

export async function buildServer(): Promise<void> {
  // The command knows its own copies, and their versions, by this line.
  const banner = { js: `// wx-db-service ${version}: the server half. Replace it with \`npx wx-db-service server\`.` }
  await build({ ...forFunctions, banner, footer: footer(), entryPoints: ['server/index.ts'], outdir: 'dist/server' })
  await build({ ...forFunctions, entryPoints: ['cli/index.ts'], outdir: 'dist/cli' })
}

/** The engine loads only when a local cloud starts, and each function instance starts from the worker. */
export async function buildTesting(): Promise<void> {
  await buildKit({ ...forNode, target: 'node20' })
  await build({ ...forNode, target: 'node20', entryPoints: ['testing/cloud/engine.ts'], outdir: 'dist/testing' })
  await build({ ...forNode, target: 'node12.17', entryPoints: ['testing/cloud/worker.ts'], outdir: 'dist/testing' })
}

/** A function folder is deployed alone, so its index.js carries everything but wx-server-sdk. */
export async function buildFunctions(): Promise<void> {
  const entryPoints = readdirSync('cloudfunctions')
    .map((name) => ({ in: `cloudfunctions/${name}/src/index.ts`, out: `${name}/index` }))
    .filter((entry) => existsSync(entry.in))
  await build({ ...forFunctions, footer: footer(), entryPoints, outdir: 'cloudfunctions' })
}
