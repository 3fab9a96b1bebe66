/** Usage: npm run build -- [client] [server] [testing] [functions] [--no-types]. With no part named, it builds all. */
import { parseArgs } from 'node:util'
import { buildClient } from './client'
import { buildFunctions, buildServer, buildTesting } from './node'
import { buildTypes } from './types'

const parts = { client: buildClient, server: buildServer, testing: buildTesting, functions: buildFunctions }

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'no-types': { type: 'boolean' } } })
  for (const name of positionals.length ? positionals : Object.keys(parts)) {
    if (!(name in parts)) throw new Error(`Unknown part "${name}". The parts are ${Object.keys(parts).join(', ')}.`)
    await parts[name as keyof typeof parts]()
  }
  if (!positionals.length && !values['no-types']) buildTypes()
}

void main()
