import { build } from 'esbuild'

export async function buildClient(): Promise<void> {
  await build({ entryPoints: ['miniprogram/db-service/index.ts'], bundle: true, format: 'cjs', target: 'es2017', outdir: 'dist/miniprogram' })
}
