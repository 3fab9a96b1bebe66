import { ignore, quietly, soon } from '../values/callbacks'

/** The phone's storage. Nothing here throws: a failed read gives nothing, and a failed write gives `false`. */
export interface Storage {
  read(key: string): unknown
  write(key: string, value: unknown): boolean
  remove: (key: string) => void
  keys(prefix: string): string[]
  /** The same, but nothing when the listing fails, for those who must not take that for an empty storage. */
  tryKeys(prefix: string): string[] | undefined
  /** These do not block, for the path of a plain read. `readLater` calls nothing when its read fails. */
  readLater(key: string, use: (value: unknown) => void): void
  writeLater(key: string, value: unknown): void
  removeLater(key: string): void
  keysLater(use: (keys?: string[]) => void): void
}

export const wxStorage: Storage = {
  // WeChat gives '' for a missing key.
  read: (key) => quietly(() => wx.getStorageSync<unknown>(key)) || undefined,
  write(key, value) {
    try {
      wx.setStorageSync(key, value)
      return true
    } catch {
      return false
    }
  },
  remove: (key) => quietly(() => wx.removeStorageSync(key)),
  keys: (prefix) => wxStorage.tryKeys(prefix) ?? [],
  tryKeys: (prefix) => quietly(() => wx.getStorageInfoSync().keys.filter((key) => key.startsWith(prefix))),
  readLater: (key, use) => quietly(() => wx.getStorage({ key, success: ({ data }) => quietly(() => use(data)) })),
  writeLater: (key, data) => quietly(() => wx.setStorage({ key, data, fail: ignore })),
  removeLater: (key) => quietly(() => wx.removeStorage({ key, fail: ignore })),
  keysLater(use) {
    const fail = () => use()
    try {
      wx.getStorageInfo({ success: ({ keys }) => use(keys), fail })
    } catch {
      void soon(fail)
    }
  },
}
