import { mountsOf } from '../phone/mounts'
// Now, before a test can fake the timers.
import './real-time'
import type { AppOptions, MountedApp, MountedPage, MountOptions } from './types'

export type { AppOptions, MountedApp, MountedPage, MountOptions } from './types'

const installedPhone = () => mountsOf((globalThis as { wx?: unknown }).wx).phone

// The compilers and the renderer load only for a test that has pages, and outlast `jest.resetModules()`.
let loaded: Promise<typeof import('./mount')> | undefined
const mounting = () => (loaded ??= import('./mount'))

/** Opens a page or component, given by its path without an extension, on the installed phone. */
export async function mountPage(path: string, options: MountOptions = {}): Promise<MountedPage> {
  const phone = installedPhone()
  return (await mounting()).mountPageOn(phone, path, options)
}

/** Launches the mini-program in a folder on the installed phone, at its first page. */
export async function mountApp(root: string, options: AppOptions = {}): Promise<MountedApp> {
  const phone = installedPhone()
  return (await mounting()).mountAppOn(phone, root, options)
}
