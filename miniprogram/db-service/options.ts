import { refuse } from './errors'
import { MESSAGES } from './messages'
import type { CancelToken, Cloud, Paging } from './types'
import { isFunction, isNumber, isObject, isText, merge } from './util'
import { MAX_TOKEN_LENGTH } from './protocol/wire'

type Rules = Record<string, (value: unknown) => unknown>

type Loose = Record<keyof CancelToken | keyof Cloud | keyof Paging, unknown>

const isAmount = (value: unknown) => isNumber(value) && value >= 0
const isDuration = (value: unknown) => value && isAmount(value)
const isBoolean = (value: unknown) => value === !!value

const POLICY: Rules = {
  timeout: isDuration,
  deadline: isDuration,
  hedgeAfter: (value) => value === false || isAmount(value),
  maxRetries: (value) => isAmount(value) && (value as number) % 1 === 0,
  baseDelay: isAmount,
  maxDelay: isAmount,
  retryOn: isFunction,
  unwrap: isFunction,
  loading: (value) => isBoolean(value) || isText(value),
  env: isText,
}

export const CALL_RULES: Rules = merge(POLICY, {
  idempotent: (value) => isBoolean(value) || value === 'read' || value === 'token',
  idempotencyKey: (value) => isAmount(value) || (isText(value) && value.length <= MAX_TOKEN_LENGTH),
  cache: (value) => isBoolean(value) || check(value, { ttl: isAmount, maxAge: isAmount }),
  lock: (value) => value === false || isText(value),
  cancelToken: (value) => (value as Loose).onCancel,
  invalidates: (value) => Array.isArray(value) && value.every(isText),
  onState: isFunction,
  ready: (value) => value === false,
  key: Object,
  paging: (value) => (value as Loose).items && (value as Loose).next,
} satisfies Rules)

export const CONFIG_RULES: Rules = merge(POLICY, {
  account: (value) => typeof value === 'string' || isAmount(value),
  cloud: (value) => (value as Loose).callFunction,
  ready: isFunction,
  cacheBytes: isAmount,
  messages: (value) => isObject(value) && Object.keys(value).every((key) => key in MESSAGES && isText(value[key])),
  onEvent: isFunction,
} satisfies Rules)

/** Copies the options that have a value onto `target`. Throws `INVALID` for one that is unknown or wrong. */
export function check<Target extends object>(options: unknown, rules: Rules, target = {} as Target): Target {
  if (options != null && !isObject(options)) refuse('options must be an object')
  for (const [name, value] of Object.entries(options || {})) {
    if (!rules[name]) refuse(`${name} is not one of ${Object.keys(rules).join()}`)
    if (value == null) continue
    if (!rules[name](value)) refuse(`${name} has a bad value`)
    ;(target as Record<string, unknown>)[name] = value
  }
  return target
}
