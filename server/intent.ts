/** Reads from an event which intent it stands for, and what data it carries. */
import {
  canonical,
  FIELD,
  MAX_NAMED_CALLS,
  MAX_TOKEN_LENGTH,
  QUESTION_VERSION,
  WIRE_VERSION,
  type Question,
  type Ticket,
} from '../miniprogram/db-service/protocol/wire'
import { misuse } from './misuse'
import { digest, isObject } from './values'

/** Parts the reserved field from the data. Apps store `event` whole, so a handler never sees that field. */
export function takeTicket<E>(received: E): { event: E; ticket?: unknown } {
  if (!isObject(received)) return { event: received }
  const { [FIELD]: ticket, ...event } = received
  return { event: event as E, ticket }
}

const isName = (value: unknown): boolean => typeof value === 'string' && value.length <= MAX_TOKEN_LENGTH

const isCallList = (value: unknown): boolean =>
  Array.isArray(value) && value.length <= MAX_NAMED_CALLS && value.every(isName)

const isOwner = (value: unknown): boolean => isObject(value) && isName(value.account) && isName(value.phone)

export function isTicketOrQuestion(request: unknown): request is Ticket | Question {
  if (!isObject(request)) return false
  const { v, token, call, calls, earlier = [], owner } = request
  const addressed = isName(token) && token !== '' && (owner === undefined || isOwner(owner))
  if (v === QUESTION_VERSION && addressed && isCallList(calls)) return true
  // Neither of these is a refusal, which would be final: the write may have run, or may yet.
  if (v === QUESTION_VERSION)
    throw misuse(`a request of version ${v} must have a token and a list of at most ${MAX_NAMED_CALLS} calls.`)
  if (typeof v === 'number' && v > QUESTION_VERSION)
    throw misuse(`the client speaks version ${v}. Deploy this function with its release.`)
  return v === WIRE_VERSION && addressed && isName(call) && isCallList(earlier)
}

export const isQuestion = (request?: Ticket | Question): request is Question => request?.v === QUESTION_VERSION

/** A 0.1.0 client sends neither `earlier` nor `owner`, so only their form tells its own tokens from an app's keys. */
const DRAWN_BY_FIRST_CLIENT = /^\d+(-\d(\.\d+)?(e-\d+)?){2}$/

/** That client does not name its earlier calls, and reports a refusal as the end of them all. */
export const endsAtRefusal = ({ earlier, owner, token }: Ticket): boolean =>
  !earlier && !owner && DRAWN_BY_FIRST_CLIENT.test(token)

/** Whether the token is the app's `idempotencyKey`, which other people and routes may use too. */
export const isAppKey = (request: Ticket | Question): boolean =>
  request.owner !== undefined || !(isQuestion(request) || request.earlier || endsAtRefusal(request))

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
