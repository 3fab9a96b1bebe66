/**
 * Runs the client's tests on its source, and reports what they reach. Usage: npm run coverage -- [jest's arguments]
 * The tests load the client in realms and launches of their own, so it is counted in the place of the build.
 */
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import type { Plugin } from 'esbuild'
import { buildClient, buildFromSource } from '../build/client'
import { instrument } from './instrument'

const counting: Plugin = {
  name: 'counting',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: instrument(readFileSync(path, 'utf8'), path),
      loader: 'ts',
    })),
}

async function main(): Promise<void> {
  await buildFromSource(counting)
  const jest = ['node_modules/jest/bin/jest.js', '--config', 'tools/coverage/jest.config.js', ...process.argv.slice(2)]
  process.exitCode = spawnSync(process.execPath, jest, { stdio: 'inherit' }).status ?? 1
  await buildClient()
}

void main()
