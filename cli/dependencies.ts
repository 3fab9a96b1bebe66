/** What a function's package.json asks for. */
import { join } from 'path'
import { readJson } from './project'

export const dependenciesOf = (folder: string): Record<string, string | undefined> =>
  readJson<{ dependencies: Record<string, string> }>(join(folder, 'package.json')).dependencies ?? {}

/** Whether a declared range such as `~2.1.2` cannot reach 2.6.3. */
export function isSdkTooOld(range = ''): boolean {
  const [, operator, ...parts] = /^([~^]?)(\d+)\.(\d+)\.(\d+)/.exec(range) ?? []
  const [major, minor, patch] = parts.map(Number)
  if (major !== 2) return major! < 2
  return operator !== '^' && (minor! < 6 || (minor === 6 && !operator && patch! < 3))
}
