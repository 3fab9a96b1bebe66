/** Usage: npm run test:runtimes -- [Jest arguments]. Runs the server suites on the older SDKs and the oldest Node. */
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { buildFunctions, buildServer, buildTesting } from '../build/node'

const OLDEST_NODE = '12.17.0'

/** conda-forge has no build this old. These packages hold the binaries from nodejs.org. */
function installOldestNode(): string {
  const name = `node-${process.platform}-${process.arch}`
  const prefix = resolve('.cache', `node-${OLDEST_NODE}`)
  const node = join(prefix, 'node_modules', name, 'bin/node')
  const install = [
    'install',
    '--prefix',
    prefix,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    `${name}@${OLDEST_NODE}`,
  ]
  if (!existsSync(node)) execFileSync('npm', install, { stdio: 'inherit' })
  return node
}

async function main(): Promise<void> {
  await Promise.all([buildServer(), buildTesting(), buildFunctions()])
  const named = process.argv.slice(2)
  const jest = ['node_modules/jest/bin/jest.js', '--selectProjects=main', '--runInBand']
  // `npm test` covers SDK 4.
  const runtimes = {
    [`wx-server-sdk 2.6.3 on Node ${OLDEST_NODE}`]: {
      LOCAL_CLOUD_SDK: 'wx-server-sdk-2',
      LOCAL_CLOUD_NODE: installOldestNode(),
    },
    'wx-server-sdk 3': { LOCAL_CLOUD_SDK: 'wx-server-sdk-3' },
  }
  for (const [name, variables] of Object.entries(runtimes)) {
    console.log(`\n## ${name}\n`)
    const args = [...jest, ...(named.length ? named : ['test/server/'])]
    const { status } = spawnSync(process.execPath, args, { stdio: 'inherit', env: { ...process.env, ...variables } })
    if (status !== 0) process.exitCode = 1
  }
}

void main()
