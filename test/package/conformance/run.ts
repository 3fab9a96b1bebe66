import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { makeTemporaryFolder, run } from '../pack'

/** iOS 15 and below build Promise on `setTimeout`. */
export const PROMISES = ['native', 'timer-based'] as const

/** Plays the cases against a built client on JavaScriptCore, and returns what each saw and leaked, by name. */
export function observe(client: string, promise: (typeof PROMISES)[number]): Record<string, unknown> {
  const folder = makeTemporaryFolder()
  // A native `await` would bypass the replaced Promise. WeChat's compiler lowers it too.
  const target = promise === 'native' ? 'es2022' : 'es2016'
  try {
    const { outputFiles } = buildSync({ entryPoints: [client], bundle: true, format: 'cjs', write: false, target })
    buildSync({
      entryPoints: [join(__dirname, 'main.js')],
      outfile: join(folder, 'suite.js'),
      bundle: true,
      define: {
        CLIENT_SOURCE: JSON.stringify(outputFiles[0]!.text),
        TIMER_BASED: String(promise === 'timer-based'),
        global: 'globalThis',
      },
      // fake-timers asks for these only under Node.
      external: ['timers', 'timers/promises', 'util'],
      target,
    })
    // jsc exits 0 after an unhandled rejection, so only the printed result shows that the run ended.
    return JSON.parse(run(folder, ['jsc', '--useJIT=false', 'suite.js'], { timeout: 60_000 })) as never
  } finally {
    rmSync(folder, { recursive: true })
  }
}
