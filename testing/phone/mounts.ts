import type { Phone } from './phone'
import type { AppProcess } from './process'

export const LAUNCH_API = ['createSelectorQuery', 'getLaunchOptionsSync', 'getEnterOptionsSync'] as const

export const NAVIGATIONS = ['navigateTo', 'redirectTo', 'switchTab', 'reLaunch', 'navigateBack'] as const

export type Navigation = (typeof NAVIGATIONS)[number]

export interface NavigationOptions {
  url?: string
  delta?: number
  events?: Record<string, (...args: unknown[]) => void>
}

/** A mini-program that the loader has launched, as its phone drives it. */
export interface RunningApp {
  /** Returns what the caller is told, or throws the reason for refusing. */
  navigate(this: void, kind: Navigation, options: NavigationOptions): object | undefined
  /** The `wx` functions that only a launch can answer. */
  api: Record<(typeof LAUNCH_API)[number], () => unknown>
  hide(): void
  show(): void
  /** Detaches its pages, before a test ends. */
  close(): void
  kill(): void
}

/** What the loader needs of a phone, beyond what a test sees. */
export interface Mounts {
  phone: Phone
  process: AppProcess
  hasOwnClock: boolean
  apps: RunningApp[]
  /** The requests to the internet so far, for explaining a page that waits. */
  unanswered: Set<string>
}

/** A key of `wx`. It is registered, since `jest.resetModules()` can leave a test with two copies of the kit. */
export const MOUNTS = Symbol.for('wx-db-service/mounts')

export function mountsOf(wx: unknown): Mounts {
  const mounts = (wx as { [MOUNTS]?: Mounts } | undefined)?.[MOUNTS]
  if (!mounts) throw new Error('There is no simulated wx. Call phone.install() first.')
  return mounts
}
