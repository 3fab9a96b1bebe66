import { Module } from 'node:module'

/** The parts of Node's CommonJS loader that require hooks have always used. */
export const loader = Module as unknown as {
  _resolveFilename: (request: string, parent?: NodeJS.Module, ...rest: unknown[]) => string
  _initPaths: () => void
  _extensions: { '.js': (module: NodeJS.Module, filename: string) => void }
}

/** Makes every `require` of the SDK give the copy that was chosen for this function. */
export function pinSdk(entry: string): void {
  const resolve = loader._resolveFilename
  loader._resolveFilename = (request, ...rest) => (request === 'wx-server-sdk' ? entry : resolve(request, ...rest))
}

/** As on the platform, where `require('utils/a.js')` finds a file of the function's own. */
export function putOnNodePath(folder: string): void {
  process.env.NODE_PATH = folder
  loader._initPaths()
}

/** A package that a function's folder has not installed comes from where `kit` is, as does the kit's own package. */
export function borrowPackages(kit: NodeJS.Module): void {
  const resolve = loader._resolveFilename
  loader._resolveFilename = (request, parent, ...rest) => {
    try {
      return resolve(request, parent, ...rest)
    } catch (error) {
      if (request.startsWith('.') || (error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error
      try {
        return resolve(request, kit)
      } catch {
        const hint = "Check the name, or run npm install in the function's folder."
        throw Object.assign(error as Error, { message: (error as Error).message.replace(/$/m, `. ${hint}`) })
      }
    }
  }
}
