import type { Destination } from './page'

/** The path from the app's root that a reference means in the page or component `from`. */
export const joinPath = (reference: string, from: string) =>
  decodeURI(new URL(reference.trim(), `app://root/${from}`).pathname).replace(/^\/+/, '')

/** WeChat leaves a query's values encoded. */
export function parseUrl(url: string, from = ''): Destination {
  const [, target = '', search = ''] = /^([^?]*)\??(.*)$/s.exec(url)!
  const pairs = search.split('&').flatMap((pair) => (pair ? [/^([^=]*)=?(.*)$/s.exec(pair)!.slice(1)] : []))
  return { path: joinPath(target, from), query: Object.fromEntries(pairs) as Record<string, string> }
}
