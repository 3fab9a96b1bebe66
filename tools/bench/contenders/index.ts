import { buildSync, type BuildOptions } from 'esbuild'
import type { Phone } from '../../../testing/phone'
import { createRealm, type Realm } from '../../../testing/realm'
import { POLYFILLS } from './polyfills'

/** What a peer is told about one function. */
export interface Tuning {
  timeout: number
  firstDelay: number
  breaker?: boolean
}

export type Call = (name: string, data: object, tuning: Tuning) => Promise<unknown>

/** One way of calling a cloud function. Both calls resolve to the function's result. */
export interface Contender {
  read: Call
  write: Call
}

export type ContenderName = 'ours' | 'hand-written' | 'tanstack' | 'cockatiel'

export const CLIENT = 'dist/miniprogram/index.js'

/** Bundles an entry as an app's build would. */
export const bundle = (options: BuildOptions) =>
  buildSync({
    bundle: true,
    format: 'cjs',
    target: 'es2017',
    charset: 'utf8',
    alias: { 'wx-db-service': `./${CLIENT}` },
    define: { 'process.env.NODE_ENV': '"production"' },
    ...options,
  })

const built = new Set<string>()

/** Starts a contender in a bare realm on `phone`. */
export function launch(name: ContenderName, phone: Phone, seed?: number): Contender & { realm: Realm } {
  const outfile = `.cache/bench/contenders/${name}.js`
  if (!built.has(name)) bundle({ entryPoints: [`tools/bench/contenders/${name}.ts`], outfile })
  built.add(name)
  const realm = createRealm(phone, { seed, globals: name === 'ours' ? {} : POLYFILLS })
  return { ...realm.load<Contender>(outfile), realm }
}
