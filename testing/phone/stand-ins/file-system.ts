import { fromBase64, fromUtf8, toBase64, toUtf8 } from '../bytes'
import { asyncApi } from '../call-styles'
import type { Mounts } from '../mounts'
import { inertObject } from './inert'

type Content = string | ArrayBuffer
type Options = Record<'path' | 'filePath' | 'tempFilePath', string> & { data: Content; encoding?: string }

/** `wx.getFileSystemManager()`, over `phone.files`. It has no folders, so making one succeeds and does nothing. */
export function createFileSystem({ phone: { files }, process }: Mounts) {
  let saved = 0

  function bytesAt(path: string): Uint8Array {
    if (!files.has(path)) throw new Error(`no such file or directory, open '${path}'`)
    return files.get(path)!
  }

  const sync = {
    accessSync: (path: string) => void bytesAt(path),
    unlinkSync: (path: string) => void (bytesAt(path) && files.delete(path)),
    readFileSync(this: void, path: string, encoding?: string): Content {
      if (!encoding) return new Uint8Array(bytesAt(path)).buffer
      return (encoding === 'base64' ? toBase64 : toUtf8)(bytesAt(path))
    },
    writeFileSync(this: void, path: string, data: Content, encoding?: string): void {
      if (typeof data !== 'string') files.set(path, new Uint8Array(data.slice(0)))
      else files.set(path, (encoding === 'base64' ? fromBase64 : fromUtf8)(data))
    },
    saveFileSync(this: void, from: string, to = `wxfile://store_${++saved}`): string {
      files.set(to, bytesAt(from))
      files.delete(from)
      return to
    },
  }

  const answers: Record<string, (options: Options) => object | void> = {
    access: ({ path }) => sync.accessSync(path),
    unlink: ({ filePath }) => sync.unlinkSync(filePath),
    readFile: ({ filePath, encoding }) => ({ data: sync.readFileSync(filePath, encoding) }),
    writeFile: ({ filePath, data, encoding }) => sync.writeFileSync(filePath, data, encoding),
    saveFile: ({ tempFilePath, filePath }) => ({ savedFilePath: sync.saveFileSync(tempFilePath, filePath) }),
    getFileInfo: ({ filePath }) => ({ size: bytesAt(filePath).length }),
    mkdir() {},
  }
  const withCallbacks = Object.entries(answers).map(([name, work]) => [name, asyncApi(process, name, work)] as const)
  return inertObject({ ...sync, ...Object.fromEntries(withCallbacks) })
}
