export interface AppOptions {
  /** What the first page's `onLoad` gets. */
  query?: Record<string, string>
  /** The scene value that `onLaunch` gets. Default: 1001. */
  scene?: number
  /** Exports to use in place of the app's own scripts, by their path from its root: `{ 'utils/pay': { pay() {} } }`. */
  modules?: Record<string, unknown>
}

export interface MountOptions extends AppOptions {
  /** A component's properties. */
  properties?: Record<string, unknown>
  /** `false` leaves app.js out. */
  app?: boolean
}

/* eslint-disable @typescript-eslint/no-explicit-any -- a test reads whatever its page holds */
/** A `target` is an element's whole text, or a CSS selector. It also reaches into components. */
export interface MountedPage {
  /** The page's `this`. */
  instance: any
  readonly data: any
  /** Its path, as in app.json. */
  route: string
  app: MountedApp
  /** The argument of every `setData` so far. */
  updates: Record<string, unknown>[]
  /** The text of the page, or of `target`. */
  text(target?: string): string
  /** The text of each match. */
  texts(target: string): string[]
  /** The value that the template gives an attribute. */
  attribute(target: string, name: string): unknown
  /** Does nothing to a disabled element. */
  tap(target: string): Promise<void>
  input(target: string, value: string): Promise<void>
  trigger(target: string, event: string, detail?: unknown): Promise<void>
  pullDown(): Promise<void>
  reachBottom(): Promise<void>
  hide(): Promise<void>
  show(): Promise<void>
  unload(): Promise<void>
  /** Waits in real time, 10 s by default, until the page shows a text or a condition holds. */
  waitFor(expected: string | (() => unknown), timeout?: number): Promise<void>
}

/** A mini-program on a phone, through all of its launches. */
export interface MountedApp {
  /** What `getApp()` gives. */
  readonly instance: any
  /** The page that the user sees. */
  readonly page: MountedPage
  /** The page stack, with that page last. */
  readonly pages: MountedPage[]
  /** Goes to a tab, or opens any other page over this one, by a URL such as `'/pages/order/index?id=1'`. */
  open(url: string): Promise<MountedPage>
  /** The user's back button. */
  back(): Promise<MountedPage>
  /** Kills the app and starts it anew, with its storage, at `url` or else its first page. */
  relaunch(url?: string): Promise<MountedPage>
  /** This launch's copy of a script or package, as app.js would require it. */
  require(request: string): any
  /** Like a page's `waitFor`, on whichever page is on top. */
  waitFor(expected: string | (() => unknown), timeout?: number): Promise<void>
}
/* eslint-enable @typescript-eslint/no-explicit-any */
