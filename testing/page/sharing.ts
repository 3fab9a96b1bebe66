import { realpathSync } from 'node:fs'
import type { openProject } from '../loader/project'
import { CLIENT_FILE } from '../phone/client-timers'

/** Jest gives each module this object. */
declare const jest:
  { doMock(file: string, make: () => unknown): void; requireActual(file: string): unknown } | undefined

/** The launches' own copies of the client that a test's `require` now gives, by file. */
const lent = new Map<string, unknown>()

/* eslint-disable @typescript-eslint/no-require-imports -- these are the test's modules, so it takes the test's require */
const cache = () => (require as unknown as NodeJS.Require).cache

function lend(file: string, exports: unknown): void {
  lent.set(file, exports)
  if (typeof jest === 'undefined') cache()[file] = { id: file, loaded: true, exports } as NodeJS.Module
  else jest.doMock(file, () => lent.get(file) ?? jest.requireActual(file))
}

function takeBack(file: string): void {
  lent.delete(file)
  if (typeof jest === 'undefined') delete cache()[file]
}

/**
 * Each launch has modules of its own, but a test and its pages must see one client, whichever requires it first.
 * A test's copy serves only one launch on a phone, since a relaunch must forget what it held.
 */
export function createSharing(project: ReturnType<typeof openProject>) {
  const replaced = new Map<string, unknown>()
  const borrowed = new Set<unknown>()
  let lentFile: string | undefined

  function shareClient(file: string, load: () => unknown): unknown {
    const tests: unknown = file in cache() && !lent.has(file) ? require(file) : undefined
    if (tests && !borrowed.has(tests)) {
      borrowed.add(tests)
      return tests
    }
    const own = load()
    if (!tests) lend((lentFile = file), own)
    return own
  }

  return {
    replace(modules: Record<string, unknown> = {}): void {
      for (const [request, exports] of Object.entries(modules))
        replaced.set(project.resolve(request, 'app.js'), exports)
    },

    intercept(this: void, path: string, load: () => unknown): unknown {
      if (replaced.has(path)) return replaced.get(path)
      return CLIENT_FILE.test(path) ? shareClient(realpathSync(project.locate(path)!), load) : load()
    },

    endLaunch(): void {
      if (lentFile) takeBack(lentFile)
      lentFile = undefined
    },
  }
}
/* eslint-enable @typescript-eslint/no-require-imports */
