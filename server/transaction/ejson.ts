/** Reads the SDK's EJSON. What goes back to the database is always the original text, or a JSON edit of it. */
import { isObject } from '../values'
import type { Id } from './requests'

export type Doc = Record<string, unknown>

/** Apps pass options such as `g` to `db.RegExp`, which mean nothing to a query. */
const toRegExp = (pattern: string, options: unknown): RegExp =>
  new RegExp(pattern, typeof options === 'string' ? options.replace(/[^ims]/g, '') : '')

function revive(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value
  const number = value.$numberInt ?? value.$numberLong ?? value.$numberDouble
  if (number !== undefined) return Number(number)
  if (value.$date !== undefined) return new Date(value.$date as number | string)
  if (isObject(value.$tcb_server_date)) return new Date(Date.now() + Number(value.$tcb_server_date.offset ?? 0))
  return value
}

function reviveWithPatterns(key: string, value: unknown): unknown {
  if (!isObject(value)) return value
  const { $regularExpression: literal, $regex, $options } = value
  if (isObject(literal)) return toRegExp(literal.pattern as string, literal.options)
  return typeof $regex === 'string' ? toRegExp($regex, $options) : revive(key, value)
}

export const decode = (text?: string): Doc => JSON.parse(text || '{}', revive) as Doc

/** Throws on a pattern that JavaScript cannot compile. */
export const decodeCondition = (text?: string): Doc => JSON.parse(text || '{}', reviveWithPatterns) as Doc

export const idOf = (text: string): Id => decode(text)._id as Id

export const withId = (text: string, _id: Id): string => JSON.stringify({ _id, ...(JSON.parse(text) as Doc) })

export function withoutId(text: string): string {
  const { _id, ...fields } = JSON.parse(text) as Doc
  return JSON.stringify(fields)
}

export const hasServerDate = (data: unknown): boolean => JSON.stringify(data ?? '').includes('$tcb_server_date')
