/** One client's settings, and the scope that follows from them. */
import { refuse } from '../errors/db-error'
import type { Cloud, Host } from '../host/host'
import { createSignal, type Signal } from '../values/callbacks'
import { check, CONFIG_RULES } from './options'
import { createScope, type Scope } from './scope'
import type { Config } from './types'

export interface SettingsChange {
  before: Scope
  after: Scope
  isNewReady: boolean
}

export interface Settings {
  /** Replaced, never changed. */
  values: Readonly<Config>
  /** For a call with this `env` option, or with none. */
  scope: (env?: string) => Scope
  /** Throws `INVALID`, with nothing changed, for a bad setting. `isFromReady` is for a login that is under way. */
  configure(changes: unknown, isFromReady?: boolean): void
  /** Takes the default client's account, which applies while this one has none. */
  follow(account: string): void
  listen: Signal<SettingsChange>['listen']
  /** For those who must hear of a change before the calls that it cancels do. */
  listenFirst: Signal<SettingsChange>['listen']
}

/** The `cloud` that each client was given without an `env`. Nothing else says which environment an instance is. */
export type UnnamedClouds = Map<Settings, Cloud>

export function createSettings(host: Host, unnamed: UnnamedClouds): Settings {
  const changes = createSignal<SettingsChange>()
  const firstChanges = createSignal<SettingsChange>()
  let followed = ''
  let scope = createScope(host, '')

  function apply(values: Config): void {
    const before = scope
    const isNewReady = values.ready !== settings.values.ready
    settings.values = values
    scope = createScope(host, String(values.account ?? '') || followed, values.env, values.cloud)
    const change = { before, after: scope, isNewReady }
    firstChanges.emit(change)
    changes.emit(change)
  }

  function checkCloud({ cloud, env }: Config, isFromReady?: boolean): void {
    if (!cloud || env) return void unnamed.delete(settings)
    // Each run of a login may open its shared environment anew.
    const isClash = [...unnamed].some(([owner, other]) => other !== cloud && !(owner === settings && isFromReady))
    if (isClash) refuse('a second cloud needs an env of its own, or the two would share their cache and their writes')
    unnamed.set(settings, cloud)
  }

  const settings: Settings = {
    values: {},
    scope: (env) => (env && env !== scope.env ? createScope(host, scope.account, env, scope.cloud, scope.home) : scope),
    configure(given, isFromReady) {
      const checked = check<Config>(given, CONFIG_RULES)
      const values = { ...settings.values, ...checked }
      for (const name of Object.keys(given ?? {})) if (!(name in checked)) delete values[name as keyof Config]
      if (checked.messages) values.messages = { ...settings.values.messages, ...checked.messages }
      checkCloud(values, isFromReady)
      apply(values)
    },
    follow(account) {
      if (account === followed) return
      followed = account
      apply(settings.values)
    },
    listen: changes.listen,
    listenFirst: firstChanges.listen,
  }
  return settings
}
