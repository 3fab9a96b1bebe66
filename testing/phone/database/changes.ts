import type { Document } from './types'

export interface Change {
  id: number
  dataType: 'init' | 'add' | 'update' | 'remove'
  queueType: 'init' | 'enqueue' | 'update' | 'dequeue'
  docId: unknown
  doc: Document
  updatedFields?: Document
  removedFields?: string[]
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)

/** What turned one result of a query into the next, for the snapshot with this `id`. With no earlier one, all is `init`. */
export function changesBetween(before: Document[] | undefined, after: Document[], id: number): Change[] {
  const change = (doc: Document, dataType: Change['dataType'], queueType: Change['queueType']): Change => ({
    id,
    dataType,
    queueType,
    docId: doc._id,
    doc,
  })
  if (!before) return after.map((doc) => change(doc, 'init', 'init'))

  const earlier = new Map(before.map((doc) => [doc._id, doc]))
  const present = after.flatMap((doc) => {
    const old = earlier.get(doc._id)
    earlier.delete(doc._id)
    if (!old) return [change(doc, 'add', 'enqueue')]
    const updated = Object.entries(doc).filter(([key, value]) => !same(value, old[key]))
    const removedFields = Object.keys(old).filter((key) => !(key in doc))
    if (!updated.length && !removedFields.length) return []
    return [{ ...change(doc, 'update', 'update'), updatedFields: Object.fromEntries(updated), removedFields }]
  })
  return [...present, ...[...earlier.values()].map((doc) => change(doc, 'remove', 'dequeue'))]
}
