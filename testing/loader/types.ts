/**
 * What the two halves of the loader share. project/ reads an app's folder in Node; runtime/ runs it, in Node or a browser.
 * A path is from the app's root, as in app.json. A file outside the root has `@` before its absolute path.
 */

export const CUSTOM_TAB_BAR = 'custom-tab-bar/index'

/** glass-easel puts this before each class in a component's template. */
export const styleScopeOf = (path: string) => path.replace(/\W+/g, '-')

export interface WindowConfig {
  navigationBarTitleText?: string
  navigationBarBackgroundColor?: string
  enablePullDownRefresh?: boolean
}

export interface UnitConfig extends WindowConfig {
  component?: boolean
  usingComponents?: Record<string, string>
  componentGenerics?: Record<string, true | { default?: string }>
  styleIsolation?: string
  addGlobalClass?: boolean
}

export interface Tab {
  pagePath: string
  text: string
  iconPath?: string
  selectedIconPath?: string
}

export interface AppConfig {
  /** The subpackages' pages too. */
  pages: string[]
  entryPagePath?: string
  window?: WindowConfig
  tabBar?: { custom?: boolean; color?: string; selectedColor?: string; list: Tab[] }
  usingComponents?: Record<string, string>
  useExtendedLib?: Record<string, unknown>
  resolveAlias?: Record<string, string>
}

/** A page or a component. */
export interface Unit {
  path: string
  /** Its .json, in which each component's reference has become `/` and its path. */
  config: UnitConfig
  /** The paths of those components. */
  uses: string[]
  script: string | undefined
  /** A JavaScript expression: its compiled template and those that it imports, by path. */
  templates: string
  /** The WXS modules that those name. */
  wxs: string[]
}

export interface Script {
  /** CommonJS. */
  code: string
  /** For stack traces. */
  file: string
}

export interface Project {
  config: AppConfig
  appScript: string | undefined
  hasUnit(path: string): boolean
  unit(path: string): Unit
  /** A .js, .ts or .wxs file. */
  script(path: string): Script
  /** The script that `require(request)` means in the script `from`. */
  resolve(request: string, from: string): string
}
