import { existsSync, readdirSync } from 'node:fs'
import { build, type BuildOptions } from 'esbuild'

const forNode: BuildOptions = { bundle: true, platform: 'node', target: 'node16', packages: 'external', charset: 'utf8' }

export async function buildServer(): Promise<void> {
  await build({ ...forNode, entryPoints: ['server/index.ts'], outdir: 'dist/server' })
}

/** The worker is a file of its own, since each function instance starts from it. */
export async function buildTesting(): Promise<void> {
  const entryPoints = { index: 'testing/index.ts', worker: 'testing/cloud/worker.ts' }
  await build({ ...forNode, target: 'node20', entryPoints, outdir: 'dist/testing' })
}

/** A function folder is deployed alone, so its index.js carries everything but wx-server-sdk. */
export async function buildFunctions(): Promise<void> {
  const entryPoints = readdirSync('cloudfunctions')
    .map((name) => `cloudfunctions/${name}/index.ts`)
    .filter((entry) => existsSync(entry))
  await build({ ...forNode, entryPoints, outbase: 'cloudfunctions', outdir: 'cloudfunctions' })
}
