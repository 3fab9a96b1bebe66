import { WireError } from '../wire-error'

const PREFIX = 'cloud://local-env.local-bucket/'
const MAX_PATH_BYTES = 850

interface File {
  content: Buffer
  /** The user who uploaded it. What a function uploads has none. */
  owner?: string
}

/** Every environment's id names the one local bucket. */
export const pathOf = (fileID: string) => fileID.replace(/^cloud:\/\/[^/]*\//, '')

export function idOf(path: unknown): string {
  if (typeof path === 'string' && path && !/^\/|\/\//.test(path) && Buffer.byteLength(path) <= MAX_PATH_BYTES)
    return PREFIX + path
  const expected = `1 to ${MAX_PATH_BYTES} bytes, with no / at the start and no //`
  throw new WireError('INVALID_PARAM', `cloudPath must be ${expected}, not ${JSON.stringify(path)}.`)
}

/**
 * The cloud's file storage, under its default rule: everyone reads, and only a file's creator changes it.
 * `user` is a phone's; functions pass none, and may do anything.
 */
export class Files {
  private readonly files = new Map<string, File>()

  list(): string[] {
    return [...this.files.keys()].map(idOf)
  }

  read(pathOrId: string): Buffer | undefined {
    return this.files.get(pathOf(pathOrId))?.content
  }

  write(path: string, content: Buffer, user?: string): string {
    const id = idOf(path)
    if (!this.mayChange(path, user))
      throw new WireError('STORAGE_EXCEED_AUTHORITY', 'Have no access right to the storage')
    this.files.set(path, { content, owner: user })
    return id
  }

  /** Gives the wire's code for this one file. */
  remove(fileID: string, user?: string): string {
    if (!this.mayChange(pathOf(fileID), user)) return 'STORAGE_EXCEED_AUTHORITY'
    return this.files.delete(pathOf(fileID)) ? 'SUCCESS' : 'STORAGE_FILE_NONEXIST'
  }

  private mayChange(path: string, user?: string): boolean {
    const file = this.files.get(path)
    return user === undefined || !file || file.owner === user
  }
}
