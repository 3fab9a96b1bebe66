/** Routes that have answered a token without the server half's mark. A second send to one would run it again. */
import type { Storage } from '../host/storage'
import { canonical } from '../protocol/wire'
import { MAX_NAMES } from '../values/collections'
import { hash } from '../values/text'
import type { WriteRecord } from './record'

/** Holds a list of hashes, each of an environment, a function and its routing fields. */
const UNWRAPPED_KEY = 'dbs:unwrapped1'

export interface UnwrappedRoutes {
  has(write: WriteRecord): boolean
  note(write: WriteRecord, isUnwrapped: boolean): void
}

export function createUnwrappedRoutes(storage: Storage): UnwrappedRoutes {
  let ids: unknown[] | undefined
  const idOf = ({ env = '', name, route }: WriteRecord) => hash(canonical([env, name, route]))

  function has(write: WriteRecord): boolean {
    ids ??= ([] as unknown[]).concat(storage.read(UNWRAPPED_KEY) ?? [])
    return ids.length > 0 && ids.includes(idOf(write))
  }

  return {
    has,
    note(write, isUnwrapped) {
      if (has(write) === isUnwrapped) return
      ids = isUnwrapped ? [...ids!, idOf(write)].slice(-MAX_NAMES) : ids!.filter((id) => id !== idOf(write))
      storage.write(UNWRAPPED_KEY, ids)
    },
  }
}
