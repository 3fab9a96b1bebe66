function isInstalled(name: string): boolean {
  try {
    // WeChat's typings declare a `require` of their own.
    return Boolean((require as unknown as NodeJS.Require).resolve(name))
  } catch {
    return false
  }
}

/** The kit's libraries are optional peers, because 构建 npm would pack regular dependencies into the app. */
export function requirePeers(user: string, peers: string[]): void {
  const missing = peers.filter((name) => !isInstalled(name))
  if (missing.length) throw new Error(`${user} needs more packages. Run: npm install --save-dev ${missing.join(' ')}`)
}
