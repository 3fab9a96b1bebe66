#!/usr/bin/env node
/** The package's one command. Every function is deployed alone, so each needs its own copy of the server half. */
import { readFileSync } from 'fs'
import { join, relative } from 'path'
import { copiesIn, MODULE, put, targetsIn } from './copies'
import { dependenciesOf, isSdkTooOld } from './dependencies'
import { allFunctions, functionNamed, UsageError } from './project'

const USAGE = `Usage:
  npx wx-db-service server <function>...   Put the server half into these functions, given by name or by folder.
  npx wx-db-service server                 Update it in every function that has it.

It writes ${MODULE}.js in a function's folder, and changes nothing else.`

function install(names: string[], cwd: string): void {
  const source = readFileSync(join(__dirname, '../server/index.js'), 'utf8')
  const folders = names.length ? [...new Set(names.map((name) => functionNamed(cwd, name)))] : allFunctions(cwd)
  // Every mistake shows before the first file is written.
  const plan = folders.map((folder) => ({
    name: relative(cwd, folder) || '.',
    files: names.length ? targetsIn(folder) : copiesIn(folder),
    dependencies: dependenciesOf(folder),
  }))

  for (const { name, files, dependencies } of plan) {
    for (const file of files) console.log(`${relative(cwd, file)}: ${put(file, source)}`)
    const sdk = dependencies['wx-server-sdk']
    if (files.length && isSdkTooOld(sdk)) console.log(`${name}: raise wx-server-sdk from ${sdk} to 2.6.3 or later.`)
    if (dependencies['wx-db-service'])
      console.log(`${name}: also installs wx-db-service with npm, which is left as it is.`)
  }
  if (!plan.some(({ files }) => files.length))
    console.log('No function has a copy of the server half. To add one: npx wx-db-service server <function>')
  else if (names.length) console.log(`Load it with require('./${MODULE}'), then deploy the function.`)
  else console.log('Deploy each function that was updated.')
}

function main([command, ...names]: string[]): void {
  if ([command, ...names].some((word) => word === '--help' || word === '-h')) return console.log(USAGE)
  if (command !== 'server' || names.some((name) => name.startsWith('-')))
    throw new UsageError(`expected "server" and any function names.\n\n${USAGE}`)
  install(names, process.cwd())
}

try {
  main(process.argv.slice(2))
} catch (error) {
  console.error(error instanceof UsageError ? `wx-db-service: ${error.message}` : error)
  process.exitCode = 1
}
