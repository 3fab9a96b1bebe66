/** Usage: npm run test:mongo -- [Jest arguments]. Runs the store suite, or the tests named, on real MongoDB. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { buildTesting } from '../build/node'
import { installMongod } from './install'
import { withReplicaSet } from './replica-set'

const STORE_SUITE = 'test/cloud/store/'

async function runTests(url: string): Promise<number> {
  const named = process.argv.slice(2)
  const args = [
    'node_modules/jest/bin/jest.js',
    '--selectProjects=main',
    '--runInBand',
    ...(named.length ? named : [STORE_SUITE]),
  ]
  const jest = spawn(process.execPath, args, { stdio: 'inherit', env: { ...process.env, MONGODB_URL: url } })
  // An interrupt ends the tests but not this process, which still has a server to remove.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => jest.kill(signal))
  const [code] = (await once(jest, 'close')) as [number | null]
  return code ?? 1
}

async function main(): Promise<void> {
  await buildTesting()
  const url = process.env.MONGODB_URL
  process.exitCode = await (url ? runTests(url) : withReplicaSet(installMongod(), runTests))
}

main().catch((error: Error) => {
  console.error(error.message)
  process.exitCode = 1
})
