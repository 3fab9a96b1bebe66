import { byteLength } from './bytes'
import { asyncApi } from './call-styles'
import { kindOf } from './data'
import type { AppProcess } from './process'

const ENTRY_LIMIT = 1024 * 1024
const TOTAL_LIMIT = 10 * ENTRY_LIMIT
const DATE = 'Date:'

interface Pair {
  key: string
  value: unknown
}

/** Only a top-level Date survives; a top-level Map, Set or ArrayBuffer silently becomes ''. */
function encode(value: unknown): string {
  if (kindOf(value) === 'Date') return DATE + Number(value)
  return /^(Object|Array|String|Number|Boolean|Null)$/.test(kindOf(value)) ? JSON.stringify(value) : '""'
}

/** A failed read looks the same as a missing key. */
function decode(text = '""'): unknown {
  try {
    return text.startsWith(DATE) ? new Date(Number(text.slice(DATE.length))) : JSON.parse(text)
  } catch {
    return ''
  }
}

/** The storage functions over `entries`, a map from key to JSON. While `failure()` gives a text, writes fail with it. */
export function createStorageApi(app: AppProcess, entries: Map<string, string>, failure: () => string | undefined) {
  // Tests edit `entries` directly, so a size is remembered together with the text that it was taken from.
  const sizes = new Map<string, { text: string; bytes: number }>()

  function sizeOf(key: string, text: string): number {
    if (sizes.get(key)?.text !== text) sizes.set(key, { text, bytes: byteLength(key + text) })
    return sizes.get(key)!.bytes
  }

  function used(except?: string): number {
    let bytes = 0
    entries.forEach((text, key) => (bytes += key === except ? 0 : sizeOf(key, text)))
    return bytes
  }

  function set(key: string, value: unknown): void {
    if (failure()) throw new Error(failure())
    const text = encode(value)
    const bytes = sizeOf(key, text)
    if (bytes > ENTRY_LIMIT) throw new Error('entry size limit reached')
    if (used(key) + bytes > TOTAL_LIMIT) throw new Error('exceed storage max size 10Mb')
    entries.set(key, text)
  }

  function remove(key: string): void {
    entries.delete(key)
    sizes.delete(key)
  }

  const clear = () => [...entries.keys()].forEach(remove)
  const info = () => ({
    keys: [...entries.keys()],
    currentSize: Math.ceil(used() / 1024),
    limitSize: TOTAL_LIMIT / 1024,
  })

  const getStorageSync = (key: string) => decode(entries.get(key))

  function setStorageSync(key: string, value: unknown): void {
    try {
      if (typeof key === 'string') set(key, value)
    } catch (error) {
      throw new Error(`APP-SERVICE-SDK:setStorageSync:fail ${(error as Error).message}`)
    }
  }

  return {
    getStorageSync,
    setStorageSync,
    batchGetStorageSync: (keys: string[]) => keys.map(getStorageSync),
    batchSetStorageSync: (pairs: Pair[]) => pairs.forEach(({ key, value }) => setStorageSync(key, value)),
    batchGetStorage: asyncApi(app, 'batchGetStorage', ({ keyList }: { keyList: string[] }) => ({
      dataList: keyList.map(getStorageSync),
    })),
    batchSetStorage: asyncApi(app, 'batchSetStorage', ({ kvList }: { kvList: Pair[] }) =>
      kvList.forEach(({ key, value }) => set(key, value)),
    ),
    removeStorageSync: remove,
    clearStorageSync: clear,
    getStorageInfoSync: info,
    getStorage: asyncApi(app, 'getStorage', ({ key }: { key: string }) => {
      if (!entries.has(key)) throw new Error('data not found')
      return { data: decode(entries.get(key)) }
    }),
    setStorage: asyncApi(app, 'setStorage', ({ key, data }: { key: string; data: unknown }) => set(key, data)),
    removeStorage: asyncApi(app, 'removeStorage', ({ key }: { key: string }) => remove(key)),
    clearStorage: asyncApi(app, 'clearStorage', clear),
    getStorageInfo: asyncApi(app, 'getStorageInfo', info),
  }
}
