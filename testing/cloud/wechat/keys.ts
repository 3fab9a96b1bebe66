/** The SDK sends keys in snake_case, and gives them back in camelCase, which is how tests write them. */
import { isRecord } from '../copy'
import type { Fields } from './types'

const camel = (key: string) => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase())
const snake = (key: string) => key.replace(/(?<=.)[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

/** Leaves what is under `data` alone: a message's template names those fields, as in `character_string1`. */
export function toCamelCase<T>(value: T): T {
  if (Array.isArray(value)) return value.map(toCamelCase) as T
  if (!isRecord(value)) return value
  const entries = Object.entries(value).map(([key, field]) => [camel(key), key === 'data' ? field : toCamelCase(field)])
  return Object.fromEntries(entries) as T
}

export const toSnakeCase = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).map(([key, field]) => [snake(key), field]))
