import { update } from 'mingo'
import { copy } from '../copy'
import { forMingo } from './operators'
import type { Doc } from './store'

export function updater(modifier: Doc, query: Doc): (document: Doc) => Doc {
  return (document) => {
    const next = copy(document)
    update(next, forMingo(modifier), [], forMingo(query))
    return next
  }
}
