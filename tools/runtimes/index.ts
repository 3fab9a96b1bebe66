/** Usage: npm run test:runtimes -- [Jest arguments]. Runs the server suites on the older SDKs and the oldest Node. */
import { execFile, execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build, jestArguments } from './jest'

const OLDEST_NODE = '12.17.0'
/** The server suites that run functions. The others load neither the SDK nor the Node that is chosen here. */
const SUITES = 'test/server/(?!audit|types|units)'

/** conda-forge has no build this old. These packages hold the binaries from nodejs.org. */
function installOldestNode(): string {
  const name = `node-${process.platform}-${process.arch}`
  const prefix = resolve('.cache', `node-${OLDEST_NODE}`)
  const node = join(prefix, 'node_modules', name, 'bin/node')
  const flags = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund']
  if (!existsSync(node)) execFileSync('npm', ['install', ...flags, `${name}@${OLDEST_NODE}`], { stdio: 'inherit' })
  return node
}

/** The runs go side by side, so each prints its output when it ends. */
function startSuites(name: string, variables: Record<string, string>): void {
  const options = { env: { ...process.env, ...variables }, maxBuffer: Infinity }
  execFile(process.execPath, jestArguments([SUITES], 1), options, (error, stdout, stderr) => {
    console.log(`\n## ${name}\n\n${stdout}${stderr}`)
    if (error) process.exitCode = 1
  })
}

async function main(): Promise<void> {
  await build()
  // `npm test` covers SDK 4.
  startSuites(`wx-server-sdk 2.6.3 on Node ${OLDEST_NODE}`, {
    LOCAL_CLOUD_SDK: 'wx-server-sdk-2',
    LOCAL_CLOUD_NODE: installOldestNode(),
  })
  startSuites('wx-server-sdk 3', { LOCAL_CLOUD_SDK: 'wx-server-sdk-3' })
}

void main()
