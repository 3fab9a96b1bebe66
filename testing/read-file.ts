/** Reads an app's own files. */
import { existsSync, readFileSync, statSync } from 'node:fs'

export const isFile = (file: string) => existsSync(file) && statSync(file).isFile()

/** Without the byte order mark that Windows editors add. */
export const readText = (file: string) => readFileSync(file, 'utf8').replace(/^\uFEFF/, '')

/** A missing or empty file holds no fields. */
export function readJson<Json>(file: string | undefined): Partial<Json> {
  try {
    return file && isFile(file) ? (Object(JSON.parse(readText(file).trim() || '{}')) as Json) : {}
  } catch (error) {
    throw new Error(`${file} is not JSON: ${(error as Error).message}`)
  }
}
