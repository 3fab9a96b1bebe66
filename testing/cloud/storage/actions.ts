/** The requests about files. Functions move the bytes through the bucket's URLs, and phones within the request. */
import { Unsupported, WireError } from '../wire-error'
import { idOf, pathOf, type Files } from './files'

const MAX_FILES = 50
const DEFAULT_MAX_AGE = 86_400

export interface StorageParams {
  path: string
  /** In base64. */
  content: string
  fileid: string
  fileid_list: string[]
  file_list: { fileid: string; max_age?: number }[]
}

export interface Bucket {
  files: Files
  /** Where the files can be fetched, with no slash at the end. */
  url: string
}

function batch<Item>(list: Item[]): Item[] {
  if (list.length <= MAX_FILES) return list
  throw new WireError('INVALID_PARAM', `fileList holds at most ${MAX_FILES} files, not ${list.length}.`)
}

export function storageAction(action: string, params: StorageParams, { files, url }: Bucket, user?: string): object {
  switch (action) {
    case 'getUploadMetadata': {
      const fileId = idOf(params.path)
      return {
        url: `${url}/${encodeURIComponent(params.path)}`,
        fileId,
        cosFileId: 'local',
        token: 'local',
        authorization: 'local',
      }
    }
    case 'batchGetDownloadUrl':
      return {
        download_list: batch(params.file_list).map(({ fileid: fileID, max_age: maxAge = DEFAULT_MAX_AGE }) =>
          fileID.startsWith('cloud://') && files.read(fileID)
            ? { code: 'SUCCESS', fileID, maxAge, tempFileURL: `${url}/${pathOf(fileID)}` }
            : { code: 'STORAGE_FILE_NONEXIST', message: 'storage file not exists', fileID, maxAge },
        ),
      }
    case 'batchDeleteFile':
      return { delete_list: batch(params.fileid_list).map((fileID) => ({ fileID, code: files.remove(fileID, user) })) }
    case 'upload':
      return { fileID: files.write(params.path, Buffer.from(params.content, 'base64'), user) }
    case 'download': {
      const content = files.read(params.fileid)
      if (!content) throw new WireError('STORAGE_FILE_NONEXIST', `${params.fileid} was not found.`)
      return { content: content.toString('base64') }
    }
    default:
      throw new Unsupported(`storage.${action}`)
  }
}
