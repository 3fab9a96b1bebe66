/**
 * Where a call's receipts are kept. A token that the client drew is unique. A key that the app chose is not: the
 * first to use it takes its id, and anyone whom the stored `holder` shows to be someone else moves on to another.
 */
import { ROUTE_FIELDS, type Question, type Ticket } from '../../miniprogram/db-service/protocol/wire'
import { isAppKey } from '../intent'
import type { Caller } from '../invocation'
import { digest, isObject } from '../values'

const TRAITS = ['user', 'account', 'phone', 'route', 'handler'] as const

/** Hashes of what is known about whose key it is. A trait that only one side knows tells nobody apart. */
export type Holder = Partial<Record<(typeof TRAITS)[number], string>>

export interface Address {
  id: string
  /** Absent for a drawn token. */
  holder?: Holder
}

/** Where a call came from and what it reached. */
export interface Origin {
  event: unknown
  caller: Caller
  functionName: unknown
  scope?: string
  /** From `labelOf`. */
  handler: string
}

/** These two are as often an order's own fields, so they name the route only when nothing else does. */
const AMBIGUOUS_ROUTE_FIELDS = ['type', 'method']
const HASH_LENGTH = 32

const hash = (value: unknown): string => digest(JSON.stringify(value)).slice(0, HASH_LENGTH)

const wrappedHandlers = new Set<string>()

/** Names a handler, so that two wrapped routes are told apart whatever field their router reads. */
export function labelOf(handler: { name: string; toString(): string }): string {
  const label = hash([handler.name, handler.toString()])
  wrappedHandlers.add(label)
  return label
}

export function tokenAddress(origin: Origin, request: Ticket | Question): Address {
  const id = idOf(origin, origin.caller, 'token', request.token)
  if (!isAppKey(request)) return { id }
  const user = forwardedUser(origin)
  const { account, phone } = request.owner ?? {}
  const known = origin.caller.openid ?? user ?? account
  return { id, holder: holderOf(origin, { user, account, phone: known ? undefined : phone }) }
}

export function keyAddress(origin: Origin, key: string, shared: boolean, account?: string): Address {
  return {
    id: idOf(origin, shared ? {} : origin.caller, 'key', key),
    holder: holderOf(origin, shared ? {} : { user: forwardedUser(origin), account }),
  }
}

/** The id to try next if the receipt at `id` is someone else's. */
export function nextId(id: string, mine: Holder = {}, theirs: Holder = {}): string | undefined {
  const trait = TRAITS.find((name) => mine[name] && theirs[name] && mine[name] !== theirs[name])
  if (trait !== 'handler') return trait && digest(JSON.stringify([id, trait, mine[trait]]))
  // An edit changes a handler's label. So a label that is not in use may be its own, and no id depends on one.
  return wrappedHandlers.has(theirs.handler!) ? digest(JSON.stringify([id, trait])) : undefined
}

const idOf = ({ functionName, scope }: Origin, { appid, openid }: Caller, kind: string, token: string): string =>
  digest(JSON.stringify([appid, openid, functionName, scope, kind, token]))

function holderOf({ event, scope, handler }: Origin, traits: Holder): Holder {
  // A scope is the app's own word for the route.
  const routed = scope === undefined
  const known = Object.entries({ ...traits, route: routed ? routeOf(event) : undefined })
  const hashed = known.filter(([, value]) => value !== undefined).map(([name, value]) => [name, hash(value)])
  return { ...(Object.fromEntries(hashed) as Holder), ...(routed && { handler }) }
}

function routeOf(event: unknown): string | undefined {
  if (!isObject(event)) return undefined
  const named = ROUTE_FIELDS.filter((field) => ['string', 'number'].includes(typeof event[field]))
  const certain = named.filter((field) => !AMBIGUOUS_ROUTE_FIELDS.includes(field))
  const fields = certain.length ? certain : named.slice(0, 1)
  return fields.length ? JSON.stringify(fields.map((field) => [field, event[field]])) : undefined
}

/** What a forwarding function passes on. It is no proof of identity, and is only used to keep callers apart. */
function forwardedUser({ event, caller }: Origin): string | undefined {
  const openId = !caller.openid && isObject(event) && isObject(event.userInfo) && event.userInfo.openId
  return typeof openId === 'string' && openId ? openId : undefined
}
