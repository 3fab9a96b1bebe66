import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type * as Simulate from 'miniprogram-simulate'
import { readTemplate } from './template'

type Definition = Record<string, unknown>

interface App {
  onLaunch?(options: object): void
  onShow?(options: object): void
}

let registered = 0
const ids = new Map<string, string>()
const apps = new Map<string, { app: App; launchedOn?: object }>()

const readJson = <Json>(file: string) =>
  existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Json) : undefined
const hasScript = (path: string) => ['.js', '.ts'].some((extension) => existsSync(path + extension))

function ancestors(path: string): string[] {
  const parent = dirname(path)
  return parent === path ? [] : [parent, ...ancestors(parent)]
}

export const rootOf = (path: string) =>
  ancestors(path).find((folder) => existsSync(join(folder, 'app.json'))) ?? dirname(path)

/** miniprogram-simulate has no `Page`. Its functions become methods, and its other fields are copied per instance. */
function pageAsComponent({ data, behaviors, options, observers, ...rest }: Definition): Definition {
  const entries = Object.entries(rest)
  const methods = Object.fromEntries(entries.filter(([, value]) => typeof value === 'function'))
  const fields = entries.filter(([name]) => !(name in methods))
  function created(this: Definition): void {
    for (const [name, value] of fields) this[name] = deepCopy(value)
  }
  return { data, behaviors, options, observers, methods, lifetimes: { created } }
}

function deepCopy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(deepCopy)
  if (!value || value.constructor?.name !== 'Object') return value
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, deepCopy(field)]))
}

/** miniprogram-simulate updates a child only when a value's identity changes, which `setData({ 'a.b': 1 })` keeps. */
function passOnPathUpdates(this: { data: Definition; setData: (update: Definition, done?: () => void) => void }): void {
  const { setData } = this
  this.setData = (update, done) => {
    const roots = Object.keys(update).flatMap((path) => /^[^.[]+(?=[.[])/.exec(path) ?? [])
    const copies = [...new Set(roots)]
      .filter((root) => root in this.data)
      .map((root) => [root, deepCopy(this.data[root])])
    setData({ ...(Object.fromEntries(copies) as Definition), ...update }, done)
  }
}

/** Runs a unit's script and returns what it defined, or nothing if the module cache says that it has run already. */
function define(path: string): Definition | undefined {
  let defined: Definition | undefined
  const keep = (definition: Definition) => void (defined = definition)
  Object.assign(globalThis, { App: keep, Component: keep, Page: (page: Definition) => keep(pageAsComponent(page)) })
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Jest's require also compiles TypeScript
  require(path)
  return defined
}

/** Where a `usingComponents` entry may point: into the app, or into a package as 构建 npm would copy it. */
function locate(reference: string, from: string, root: string): string {
  const [, name = '', inside = ''] = /^((?:@[^/]+\/)?[^/]*)\/?(.*)$/.exec(reference)!
  const inPackages = ancestors(from).flatMap((folder) => {
    const home = join(folder, 'node_modules', name)
    const manifest = readJson<{ miniprogram?: string }>(join(home, 'package.json'))
    return [join(home, manifest?.miniprogram ?? 'miniprogram_dist', inside), join(folder, 'miniprogram_npm', reference)]
  })
  const places = reference.startsWith('/')
    ? [join(root, reference)]
    : [resolve(dirname(from), reference), ...inPackages]
  const found = places.flatMap((place) => [place, join(place, 'index')]).find((path) => existsSync(`${path}.wxml`))
  if (!found) throw new Error(`Cannot find the component "${reference}", which ${from} uses.`)
  return found
}

/** Registers a page or component with all that it uses. After `jest.resetModules()` the scripts run anew. */
export function register(simulate: typeof Simulate, path: string, root: string, tagName = basename(path)): string {
  if (!existsSync(`${path}.wxml`)) throw new Error(`There is no ${path}.wxml. Give the path without an extension.`)
  const definition = define(path)
  if (definition) {
    const id = `unit-${++registered}`
    ids.set(path, id)
    const template = readTemplate(`${path}.wxml`, root)
    const used = (owner: string) =>
      Object.entries(readJson<{ usingComponents?: Record<string, string> }>(`${owner}.json`)?.usingComponents ?? {})
        .filter(([tag]) => template.includes(`<${tag}`))
        .map(([tag, reference]) => [tag, register(simulate, locate(reference, owner, root), root, tag)])
    const usingComponents: unknown = Object.fromEntries([...used(join(root, 'app')), ...used(path)])
    const behaviors = [
      simulate.behavior({ created: passOnPathUpdates }),
      ...((definition.behaviors ?? []) as unknown[]),
    ]
    simulate.load({ ...definition, id, tagName, template, usingComponents, behaviors } as never)
  }
  if (!ids.has(path))
    throw new Error(`${path} called neither Page() nor Component(), or was required before mountPage().`)
  return ids.get(path)!
}

/** Runs app.js, if there is one, and launches it once on each phone. */
export function launchApp(root: string): void {
  const path = join(root, 'app')
  const app = hasScript(path) ? define(path) : {}
  if (app) apps.set(root, { app })
  const known = apps.get(root)
  Object.assign(globalThis, { getApp: () => known?.app })
  if (!known || known.launchedOn === wx) return
  known.launchedOn = wx
  known.app.onLaunch?.({})
  known.app.onShow?.({})
}
