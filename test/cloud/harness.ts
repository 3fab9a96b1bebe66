import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createLocalCloud } from 'wx-db-service/testing'
import { writeFiles } from '../support/files'

export const functionsRoot = join(__dirname, 'functions')

export const SDKS = ['wx-server-sdk-2', 'wx-server-sdk-3', 'wx-server-sdk']

/** Roomy, so that only the tests of the time limit meet it on a busy machine. */
const TIME_LIMIT = 30_000

const cleanups = []
afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup()
})

/** A cloud that closes with the test file. `run` sends a function's text to an instance, so it can use no closure. */
export async function start(options = {}) {
  const cloud = await createLocalCloud({ functionsRoot, timeLimit: TIME_LIMIT, ...options })
  cleanups.push(cloud.close)
  const run = async (code, input?, caller?) =>
    (await cloud.callFunction({ name: 'run', data: { code: String(code), input } }, caller)).result
  return Object.assign(cloud, { run })
}

/** Writes files into a new folder outside the project, where no node_modules is in reach. */
export function writeFolder(files: Record<string, string>) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'local-cloud-')))
  cleanups.push(() => rmSync(root, { recursive: true }))
  writeFiles(root, files)
  return root
}

export async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 5))
}
