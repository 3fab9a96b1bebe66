import type { Host } from '../host/host'
import { firstOf, MAX_NAMES } from '../values/collections'
import { hash } from '../values/text'

/** Then a function's name, or nothing for all functions. Holds a random text. */
const EDITION_KEY = 'dbs:edition1:'
const ALL = ''

/**
 * An entry is fresh only under the edition that its call began with. Expiry removes an edition, which needs no clock,
 * no free storage and no visit to any entry.
 */
export interface Editions {
  current(name: string): string
  /** Ends the editions of these functions, or of all. */
  end(names?: readonly string[]): void
  clear(): void
}

export function createEditions(host: Host): Editions {
  const { storage } = host
  let known: Map<string, string | undefined> | undefined

  /** By name, oldest first. An edition that is stored but not yet read has no value. */
  const editions = () =>
    (known ??= new Map(storage.keys(EDITION_KEY).map((key) => [key.slice(EDITION_KEY.length), undefined])))

  function remove(name: string): void {
    if (editions().delete(name)) storage.remove(EDITION_KEY + name)
  }

  function editionOf(name: string): string {
    const all = editions()
    let edition = all.get(name) ?? (all.has(name) ? (storage.read(EDITION_KEY + name) as string) : undefined)
    if (!edition) storage.write(EDITION_KEY + name, (edition = host.uniqueId()))
    all.delete(name)
    all.set(name, edition)
    while (all.size > MAX_NAMES) remove(firstOf(all.keys())!)
    return edition
  }

  return {
    current: (name) => hash(`${editionOf(ALL)}${editionOf(name)}`),
    end: (names = [ALL]) => names.forEach(remove),
    clear: () => [...editions().keys()].forEach(remove),
  }
}
