/** What can be said about a query without the database, which cannot run one inside a transaction. */
import { Context } from 'mingo/core'
import * as query from 'mingo/operators/query'
import { Query } from 'mingo/query'
import { compare, resolve } from 'mingo/util'
import { Unprotectable } from '../misuse'
import { isObject, messageOf } from '../values'
import { decode, decodeCondition, type Doc } from './ejson'
import type { Id } from './requests'

/** Top-level field names, or `'all'`. */
export type Fields = Set<string> | 'all'

const LOGICAL = ['$and', '$or', '$nor']
const context = Context.init({ query })

const rootOf = (path: string): string => path.split('.')[0]!

export const union = (a: Fields, b: Fields): Fields => (a === 'all' || b === 'all' ? 'all' : new Set([...a, ...b]))

export const overlap = (a: Fields, b: Fields): boolean =>
  a === 'all' || b === 'all' || [...a].some((field) => b.has(field))

/** The fields that a condition or an order reads. */
export function fieldsRead(condition: Doc): Fields {
  return Object.entries(condition).reduce<Fields>((fields, [key, value]) => {
    if (LOGICAL.includes(key) && Array.isArray(value)) return (value as Doc[]).map(fieldsRead).reduce(union, fields)
    return union(fields, key.startsWith('$') ? 'all' : new Set([rootOf(key)]))
  }, new Set())
}

/** The fields that an update's operators change. */
export function fieldsWritten(update: Doc): Fields {
  const paths = Object.values(update).flatMap((operand) => Object.keys(Object(operand) as Doc))
  const renamed = Object.values(Object(update.$rename) as Record<string, string>)
  return new Set([...paths, ...renamed].map(rootOf))
}

/** The id of a condition that says nothing else. */
export function soleId(condition: Doc): Id | undefined {
  const id = isObject(condition._id) && Object.keys(condition._id).length === 1 ? condition._id.$eq : condition._id
  return Object.keys(condition).length === 1 && (typeof id === 'string' || typeof id === 'number') ? id : undefined
}

export const both = (condition: string | undefined, other: object): string =>
  Object.keys(decode(condition)).length ? `{"$and":[${condition},${JSON.stringify(other)}]}` : JSON.stringify(other)

export const either = (condition: string | undefined, other: object): string | undefined =>
  Object.keys(decode(condition)).length ? `{"$or":[${condition},${JSON.stringify(other)}]}` : condition

export function matches(condition: string | undefined, document: Doc): boolean {
  try {
    return new Query(decodeCondition(condition), { context }).test(document)
  } catch (error) {
    throw new Unprotectable(
      `this query cannot be matched against a document that the handler has written (${messageOf(error)}). ` +
        'Make the query before the write.',
    )
  }
}

/** Compares documents as `orderBy` does. A missing field sorts as null. */
export const inOrder =
  (order: Doc) =>
  (a: Doc, b: Doc): number => {
    for (const [path, direction] of Object.entries(order) as [string, number][]) {
      const [x, y] = [a, b].map((document) => resolve(document, path) ?? null)
      if (Array.isArray(x) || Array.isArray(y))
        throw new Unprotectable(`orderBy('${path}') sorts by an array, so it must come before the handler's write.`)
      const difference = compare(x, y) * direction
      if (difference) return difference
    }
    return 0
  }

/** Puts an index in place of each positional `$`, since an update by id has no condition to take it from. */
export function withPositions(update: string, condition: string | undefined, document: Doc): string {
  const position = (arrayPath: string): number => {
    const items = resolve(document, arrayPath)
    const matchesWith = (list: unknown[]) => matches(condition, replaced(document, arrayPath.split('.'), list))
    const index = Array.isArray(items) && !matchesWith([]) ? items.findIndex((item) => matchesWith([item])) : -1
    if (index < 0)
      throw new Unprotectable(`no one element of ${arrayPath} meets the condition, so "$" has no position.`)
    return index
  }
  const resolved = (path: string) => path.replace(POSITIONAL, (_, array: string) => `${array}.${position(array)}`)
  const operators = Object.entries(JSON.parse(update) as Record<string, Doc>).map(([operator, fields]) => [
    operator,
    Object.fromEntries(Object.entries(fields).map(([path, value]) => [resolved(path), value])),
  ])
  return JSON.stringify(Object.fromEntries(operators))
}

const POSITIONAL = /^(.+?)\.\$(?=\.|$)/

export const isPositional = (update: string): boolean => /\.\$[."]/.test(update)

const replaced = (document: Doc, [field, ...rest]: string[], value: unknown): Doc => ({
  ...document,
  [field!]: rest.length ? replaced(Object(document[field!]) as Doc, rest, value) : value,
})
