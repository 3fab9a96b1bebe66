import { gzipSync } from 'node:zlib'
import { bundle, CLIENT, entryOf } from '../contenders'
import { atMost, type Section } from '../report'

function weigh(entry: string): [minified: number, gzipped: number] {
  const { contents } = bundle(entry, { minify: true, write: false }).outputFiles![0]!
  return [contents.length, gzipSync(contents).length]
}

/** The whole client, beside only those parts of the peers that their wrappers here use. */
export const size: Section = () => {
  const [tanstack, cockatiel, ours] = [weigh(entryOf('tanstack')), weigh(entryOf('cockatiel')), weigh(CLIENT)]
  const rows = [
    ['TanStack Query', ...tanstack],
    ['cockatiel', ...cockatiel],
    ['wx-db-service', ...ours],
  ]
  return Promise.resolve({
    tables: [{ id: 'size', head: ['Bytes', 'Minified', 'Gzipped'], rows }],
    goals: [atMost('Bytes, to TanStack Query plus cockatiel', ours[0] / (tanstack[0] + cockatiel[0]), 0.5)],
  })
}
