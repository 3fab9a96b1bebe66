/** The copies of the server half in a function's folder. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'fs'
import { dirname, join } from 'path'
import { UsageError } from './project'

/** Where a copy goes in a function's folder. It is not under node_modules, since 云端安装依赖 does not upload that. */
export const MODULE = 'wx-db-service/server'
/** Where the 0.1.0 manual has people copy it by hand. */
const HAND_COPY = 'db-service.js'

/** The release that a file is the server half of, if it is one. */
function versionOf(text: string): string | undefined {
  const isFirstRelease = text.startsWith('"use strict";') && text.includes('\n// server/exactly-once.ts\n')
  return /^\/\/ wx-db-service (\S+): the server half/.exec(text)?.[1] ?? (isFirstRelease ? '0.1.0' : undefined)
}

const read = (file: string): string | undefined => (existsSync(file) ? readFileSync(file, 'utf8') : undefined)

export const copiesIn = (folder: string): string[] =>
  [`${MODULE}.js`, HAND_COPY].map((name) => join(folder, name)).filter((file) => versionOf(read(file) ?? ''))

/** The copies that a function has, or else the place for its first. */
export function targetsIn(folder: string): string[] {
  const copies = copiesIn(folder)
  const file = join(folder, `${MODULE}.js`)
  if (!copies.length && existsSync(file)) throw new UsageError(`${file} is not the server half. Move it away first.`)
  return copies.length ? copies : [file]
}

/** Returns what it did. */
export function put(file: string, source: string): string {
  const before = read(file)
  if (before === source) return 'already up to date'
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, source)
  return before ? `updated from ${versionOf(before)} to ${versionOf(source)}` : `added, version ${versionOf(source)}`
}
