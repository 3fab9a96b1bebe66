import { sum } from 'lodash'

const LIMIT = 10 * 1024 * 1024
/** Slices of one text share its memory, so hundreds of phones can be full at once. */
const PADDING = 'x'.repeat(LIMIT)

/** Takes every byte that is free for a key of the app's own. */
export function fillStorage(storage: Map<string, string>): void {
  storage.delete('app')
  const used = sum([...storage].map(([key, text]) => Buffer.byteLength(key) + Buffer.byteLength(text)))
  storage.set('app', PADDING.slice(0, Math.max(0, LIMIT - used - 'app'.length)))
}
