import { posix } from 'node:path'
import type { AppConfig } from '../types'
import type { Files } from './files'

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path)
  return folder === '.' ? [''] : [folder, ...foldersAbove(folder)]
}

/** WeChat's rules for what a `require` or a `usingComponents` entry means. */
export function createResolver(files: Files, { resolveAlias = {} }: AppConfig) {
  const endings = ['', ...files.extensions, ...files.extensions.map((extension) => `/index${extension}`), '.json']
  const aliases = Object.entries(resolveAlias)
    .map((pair) => pair.map((pattern) => pattern.replace(/\*$/, '')) as [string, string])
    .sort(([one], [other]) => other.length - one.length)

  /** A reference means a file of the app first, then a package in the nearest miniprogram_npm. */
  function places(reference: string, from: string): string[] {
    const [prefix, target] = aliases.find(([prefix]) => reference.startsWith(prefix)) ?? []
    const aliased = prefix ? files.beside(`/${target}${reference.slice(prefix.length)}`, from) : []
    const packages = reference.startsWith('..') ? [] : foldersAbove(from)
    return [
      ...aliased,
      ...files.beside(reference, from),
      ...packages.map((folder) => posix.join(folder, 'miniprogram_npm', reference)),
    ]
  }

  function scriptAt(place: string): string | undefined {
    const base = files.inPlainPackage(place)
    const paths = [place, ...(base ? [base] : [])].flatMap((path) => [
      ...endings.map((ending) => posix.normalize(path + ending)),
      path.replace(/\.js$/, '.ts'),
    ])
    // What 构建 npm left in the app comes before what it would make of node_modules now.
    return paths.find((path) => files.locate(path) && (files.isOwn(path) || !files.inPlainPackage(path)))
  }

  function notFound(what: string, reference: string, from: string): never {
    const name = /^(?:.*miniprogram_npm\/|(?![./]))((?:@[^/]+\/)?[^/]+)/.exec(reference)?.[1]
    const hint = name ? ` If it is in a package, run: npm install ${name}` : ''
    throw new Error(`Cannot find the ${what} "${reference}", which ${from} uses.${hint}`)
  }

  return {
    script(request: string, from: string): string {
      for (const place of places(request, from)) {
        const path = scriptAt(place)
        if (path) return path
      }
      return notFound('module', request, from)
    },

    component(reference: string, from: string): string {
      const candidates = [...places(reference, from), ...files.beside(`/${reference}`, from)]
      const paths = candidates.flatMap((place) => [place, posix.join(place, 'index')])
      return paths.find((path) => files.locate(`${path}.wxml`)) ?? notFound('component', reference, from)
    },
  }
}
