import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

export interface FunctionFolder {
  name: string
  path: string
  entry: string
  /** The folder's own SDK, or else the one beside the kit. */
  sdk: string
  /** From config.json, in ms. */
  timeLimit?: number
}

/** The longest that any version of the platform allows. */
const MAX_TIMEOUT_SECONDS = 900

/** Nothing if there is no such function. Throws for a folder that could not be deployed. */
export function readFolder(root: string, name: string): FunctionFolder | undefined {
  // The listing, unlike a path, is case-sensitive everywhere and cannot lead out of the root.
  if (!readdirSync(root).includes(name)) return undefined
  const path = join(root, name)
  const entry = join(path, 'index.js')
  if (!existsSync(entry)) throw new Error(`${entry} is missing. A function written in TypeScript must be built first.`)
  const sdk = createRequire(__filename).resolve('wx-server-sdk', { paths: [path, __dirname] })
  return { name, path, entry, sdk, timeLimit: readTimeLimit(join(path, 'config.json')) }
}

function readTimeLimit(file: string): number | undefined {
  if (!existsSync(file)) return undefined
  try {
    // trim() also drops the byte order mark that Windows editors add.
    const { timeout } = JSON.parse(readFileSync(file, 'utf8').trim() || '{}') as { timeout?: unknown }
    if (timeout === undefined) return undefined
    const seconds = Number(timeout)
    if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds * 1000
    throw new Error(`timeout must be in seconds, above 0 and at most ${MAX_TIMEOUT_SECONDS}`)
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`)
  }
}
