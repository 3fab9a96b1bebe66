import type { DbEvent } from '../../../miniprogram/db-service/types'
import type { Phone } from '../../../testing/phone/index'

export interface WindowConfig {
  navigationBarTitleText?: string
  navigationBarBackgroundColor?: string
  enablePullDownRefresh?: boolean
}

export interface UnitConfig extends WindowConfig {
  component?: boolean
  usingComponents?: Record<string, string>
}

export interface AppConfig {
  pages: string[]
  window: WindowConfig
  tabBar: {
    color: string
    selectedColor: string
    list: { pagePath: string; text: string; iconPath: string; selectedIconPath: string }[]
  }
}

/** What bundle.ts makes of a mini-program. */
export interface CompiledApp {
  config: AppConfig
  styles: string
  templates: Record<string, unknown>
  units: { path: string; config: UnitConfig; scope: string; run(this: void): void }[]
  runApp(): void
  watch(onEvent: (event: DbEvent) => void): void
}

/** The panel holds the phone, and the app runs in a frame, so that a relaunch ends the app and keeps the phone. */
export interface PanelWindow extends Window {
  phone: Phone
  onCallEvent(this: void, event: DbEvent): void
}

export interface HostWindow extends Window {
  pullDown?(): void
}
