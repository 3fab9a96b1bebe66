import { refuse } from './errors'
import { MESSAGES } from './messages'
import { MAX_TOKEN_LENGTH } from './wire'

type Rule = [expected: string, accepts: (value: unknown) => boolean]
type Rules = Record<string, Rule>

export const isObject = (value: unknown): value is Record<string, unknown> =>
  !!value && typeof value === 'object' && !Array.isArray(value)
export const isText = (value: unknown): value is string => typeof value === 'string' && !!value.trim()

const amount: Rule = ['a number from 0', (value) => typeof value === 'number' && value >= 0]
const duration: Rule = ['a number above 0', (value) => typeof value === 'number' && value > 0]
const callback: Rule = ['a function', (value) => typeof value === 'function']
const text: Rule = ['a text', isText]
const identity: Rule = ['a text or number', (value) => typeof value === 'string' || Number.isFinite(value)]

const oneOf = (...values: unknown[]): Rule => [
  values.map((value) => JSON.stringify(value)).join(' or '),
  (value) => values.includes(value),
]
const either = (a: Rule, b: Rule): Rule => [`${a[0]} or ${b[0]}`, (value) => a[1](value) || b[1](value)]
const having = (method: string, expected: string): Rule => [
  expected,
  (value) => callback[1]((value as Record<string, unknown>)[method]),
]
const shaped = (rules: Rules): Rule => ['an object', (value) => isObject(value) && !!check(value, rules)]

const POLICY: Rules = {
  timeout: duration,
  deadline: duration,
  hedgeAfter: either(amount, oneOf(false)),
  maxRetries: ['a whole number from 0', (value) => Number.isInteger(value) && amount[1](value)],
  baseDelay: amount,
  maxDelay: amount,
  retryOn: callback,
  unwrap: callback,
  loading: either(oneOf(true, false), text),
  env: text,
}

const CALL: Rules = Object.assign({}, POLICY, {
  cache: either(oneOf(true, false), shaped({ ttl: amount, maxAge: amount })),
  lock: either(text, oneOf(false)),
  cancelToken: having('onCancel', 'from createCancelToken()'),
  invalidates: ['a list of names', (value) => Array.isArray(value) && value.every(isText)],
  onState: callback,
  ready: oneOf(false),
} satisfies Rules)

export const REQUEST_RULES: Rules = Object.assign({}, CALL, {
  idempotent: oneOf(true, false, 'read', 'token'),
  idempotencyKey: [
    `1 to ${MAX_TOKEN_LENGTH} characters`,
    (value) => identity[1](value) && isText(String(value)) && String(value).length <= MAX_TOKEN_LENGTH,
  ],
} satisfies Rules)

export const TASK_RULES: Rules = Object.assign({}, CALL, {
  idempotent: oneOf(true, false, 'read'),
  key: ['', () => true],
} satisfies Rules)

export const MESSAGE_RULES: Rules = {}
for (const key of Object.keys(MESSAGES)) MESSAGE_RULES[key] = text

export const CONFIG_RULES: Rules = Object.assign({}, POLICY, {
  account: identity,
  cloud: having('callFunction', 'like wx.cloud'),
  ready: callback,
  cacheBytes: amount,
  messages: shaped(MESSAGE_RULES),
  onEvent: callback,
} satisfies Rules)

/** Copies the options that have a value onto `target`. Throws `INVALID` for one that is unknown or wrong. */
export function check<Target extends object>(options: unknown, rules: Rules, target = {} as Target): Target {
  if (options == null) return target
  if (!isObject(options)) refuse('options must be an object')
  for (const name of Object.keys(options)) {
    const rule = rules[name]
    const value = options[name]
    if (!Array.isArray(rule)) refuse(`"${name}" is not an option here. Use ${Object.keys(rules).join(', ')}`)
    if (value == null) continue
    if (!rule[1](value)) refuse(`${name} must be ${rule[0]}`)
    ;(target as Record<string, unknown>)[name] = value
  }
  return target
}
