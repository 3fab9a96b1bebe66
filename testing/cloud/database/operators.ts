import { BSONRegExp } from 'bson'
import { Aggregator, Query } from 'mingo'
import { copy } from '../copy'
import type { Doc } from './store'

export const forMingo = <T>(value: T): T =>
  copy(value, (part) => (part instanceof BSONRegExp ? new RegExp(part.pattern, part.options) : undefined))

export function matcher(query: Doc): (document: Doc) => boolean {
  if (!Object.keys(query).length) return () => true
  const compiled = new Query(forMingo(query))
  return (document) => compiled.test(document)
}

export const sort = (documents: Doc[], order: Doc): Doc[] => new Aggregator([{ $sort: order }]).run(documents)

export const project = (documents: Doc[], query: Doc, projection: Doc): Doc[] =>
  new Query(forMingo(query)).find<Doc>(copy(documents), forMingo(projection)).all()

export const aggregate = (documents: Doc[], pipeline: Doc[], read: (name: string) => Doc[]): Doc[] =>
  new Aggregator(forMingo(pipeline), { collectionResolver: (name) => copy(read(name)) }).run(copy(documents))
