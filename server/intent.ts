/** Reads from an event which intent it stands for, and what data it carries. */
import { createHash } from 'node:crypto'
import { canonical, FIELD, MAX_TOKEN_LENGTH, WIRE_VERSION, type Ticket } from '../miniprogram/db-service/protocol/wire'
import { misuse } from './misuse'
import { isObject } from './values'

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex')

/** Parts the reserved field from the data. Apps store `event` whole, so a handler never sees that field. */
export function takeTicket<E>(received: E): { event: E; ticket?: unknown } {
  if (!isObject(received)) return { event: received }
  const { [FIELD]: ticket, ...event } = received
  return { event: event as E, ticket }
}

const isName = (value: unknown): boolean => typeof value === 'string' && value.length <= MAX_TOKEN_LENGTH

export function isTicket(ticket: unknown): ticket is Ticket {
  if (!isObject(ticket)) return false
  // Not a refusal, which would be final: another deployment may have run this ticket, or may yet.
  if (typeof ticket.v === 'number' && ticket.v > WIRE_VERSION)
    throw misuse(`the client speaks version ${ticket.v}. Deploy this function with its release.`)
  return ticket.v === WIRE_VERSION && isName(ticket.token) && ticket.token !== '' && isName(ticket.call)
}

/** What `options.key` returned, as a token. Anything doubtful throws, or unrelated calls could share a receipt. */
export function keyToken(key: unknown): string | undefined {
  if (key === undefined || key === null) return undefined
  if (typeof key === 'string' && key) return key
  if (Number.isSafeInteger(key)) return `${key as number}`
  throw misuse('options.key must return a non-empty string, a safe integer or nothing.')
}

/** A hash of the data as the client sent it. */
export function fingerprint(event: unknown): string {
  const { tcbContext, userInfo = {}, ...data } = JSON.parse(JSON.stringify(event)) as Record<string, unknown>
  for (const [name, value] of Object.entries(data)) if (isOpenData(value)) data[name] = { cloudID: value.cloudID }
  // Apps send a `userInfo` of their own too, so only the platform's part of it is left out.
  const { appId, openId, ...profile } = isObject(userInfo) ? userInfo : { userInfo }
  return digest(canonical([data, profile]))
}

/** The platform expands a top-level CloudID anew for each send, and into an error once it has expired. */
function isOpenData(value: unknown): value is { cloudID: string } {
  return (
    isObject(value) &&
    typeof value.cloudID === 'string' &&
    Object.keys(value).every((key) => ['cloudID', 'data', 'errCode', 'errMsg'].includes(key))
  )
}
