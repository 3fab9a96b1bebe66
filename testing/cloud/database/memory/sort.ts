import { compare, resolve } from 'mingo/util'
import type { Doc } from '../store'

/** An array sorts by whichever element would come first. A missing field sorts as null, and an empty array below it. */
function sortKey(document: Doc, path: string, direction: number): unknown {
  const value = resolve(document, path) ?? null
  if (!Array.isArray(value)) return value
  if (!value.length) return path.includes('.') ? null : undefined
  return (value as unknown[]).reduce((best, item) => (direction * compare(item, best) < 0 ? item : best))
}

const compareKeys = (a: unknown, b: unknown) =>
  a === undefined || b === undefined ? Number(a !== undefined) - Number(b !== undefined) : compare(a, b)

export function sort(documents: Doc[], order: Doc): Doc[] {
  const fields = Object.entries(order) as [path: string, direction: number][]
  if (!fields.length || fields.some(([, direction]) => direction !== 1 && direction !== -1)) {
    throw new Error(`$sort needs fields whose order is 1 or -1, not ${JSON.stringify(order)}`)
  }
  const rows = documents.map((document) => ({ document, keys: fields.map((field) => sortKey(document, ...field)) }))
  rows.sort((a, b) => {
    for (let index = 0; index < fields.length; index++) {
      const difference = compareKeys(a.keys[index], b.keys[index])
      if (difference) return difference * fields[index]![1]
    }
    return 0
  })
  return rows.map(({ document }) => document)
}
