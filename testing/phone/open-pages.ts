const byWx = new WeakMap<object, Set<() => void>>()

/** What closes each page that is mounted on a phone, found by the phone's `wx`. */
export function openPagesOf(wx: object): Set<() => void> {
  if (!byWx.has(wx)) byWx.set(wx, new Set())
  return byWx.get(wx)!
}
