/** Finds an app's cloud functions. */
import { existsSync, readdirSync, readFileSync, statSync } from 'fs'
import { dirname, join, resolve } from 'path'

/** A mistake of the user's, which is reported without a stack. */
export class UsageError extends Error {}

const CONFIG = 'project.config.json'

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory()

/** An app's root and its `miniprogram` folder may have a package.json too. */
const isFunction = (folder: string): boolean =>
  ['index.js', 'package.json'].some((file) => existsSync(join(folder, file))) &&
  ![CONFIG, 'app.json'].some((file) => existsSync(join(folder, file)))

export function readJson<T>(file: string): Partial<T> {
  try {
    return existsSync(file) ? (Object(JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, ''))) as T) : {}
  } catch (error) {
    throw new UsageError(`${file} is not valid JSON: ${(error as Error).message}`)
  }
}

/** The package is often installed in `miniprogram`, so the search goes upwards from there. */
function functionsRoot(from: string): string | undefined {
  const { cloudfunctionRoot = 'cloudfunctions' } = readJson<{ cloudfunctionRoot: string }>(join(from, CONFIG))
  const root = resolve(from, cloudfunctionRoot)
  if (isFolder(root)) return root
  return existsSync(join(from, CONFIG)) || dirname(from) === from ? undefined : functionsRoot(dirname(from))
}

export function allFunctions(cwd: string): string[] {
  const root = functionsRoot(cwd)
  if (!root)
    throw new UsageError(`found no cloud functions. Run this in an app whose ${CONFIG} has a cloudfunctionRoot.`)
  return readdirSync(root)
    .sort()
    .map((name) => join(root, name))
    .filter(isFunction)
}

/** `name` is a function's name, or the path of its folder. */
export function functionNamed(cwd: string, name: string): string {
  const root = functionsRoot(cwd)
  const places = root && !/[\\/]|^\.\.?$/.test(name) ? [join(root, name), resolve(cwd, name)] : [resolve(cwd, name)]
  const folder = places.find(isFunction)
  if (!folder)
    throw new UsageError(
      `"${name}" is not a cloud function: no function's index.js or package.json is in ${places[0]}.`,
    )
  return folder
}
