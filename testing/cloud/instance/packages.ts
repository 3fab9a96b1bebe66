import { Module } from 'node:module'

/** The parts of Node's CommonJS loader that require hooks have always used. */
export const loader = Module as unknown as {
  _resolveFilename: (request: string, parent?: NodeJS.Module, ...rest: unknown[]) => string
  _extensions: { '.js': (module: NodeJS.Module, filename: string) => void }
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
        throw error
      }
    }
  }
}
