import type { Call } from './call'
import type { Context } from './context'
import { LATEST_KEY, TOKEN_KEY, type StoredToken } from './formats'
import { hash, uniqueId } from './text'

/** Far below the seven days for which the server keeps a receipt. */
const KEEP = 24 * 3600_000
/** After this, the same call is more likely a second purchase than a retry. */
const RETRY_WINDOW = 10 * 60_000

/** A call's hold on the token of its intent. */
export type Claim = [
  token: string,
  /** Nothing but the data could tell this call from a plain retry of an earlier one under the token. */
  isRecent: boolean,
]

/** Where an intent's token is kept. An app's own key, and a token that no call may inherit, are not kept. */
const keyOf = ({ lane, identity, lock, idempotencyKey }: Call) =>
  lock !== false && idempotencyKey == null && TOKEN_KEY + hash(lane + (lock ? `#${lock}` : identity))

function pendingAt({ host, records }: Context, key: string | false): StoredToken | false {
  const stored = key && (records.load(key) as StoredToken)
  return !!stored && host.time() - stored[1] <= KEEP && stored
}

/** Whether an earlier call may have run under this one's token. Nothing on a phone proves an app's own key unused. */
export const inherits = (context: Context, call: Call): boolean =>
  call.mode === 'token' && (call.idempotencyKey != null || !!pendingAt(context, keyOf(call)))

/** Ends an intent: the same call will be a new purchase. */
export function release(context: Context, call: Call): void {
  const key = call.mode === 'token' && keyOf(call)
  if (key) context.records.save(key)
}

/** Notes a write, and for a `'token'` write takes its intent's pending token or stores a new one. */
export function claim(context: Context, call: Call): Claim {
  const { host, records } = context
  const key = call.mode === 'token' && keyOf(call)
  const latestKey = LATEST_KEY + hash(call.lane)
  const earlier = pendingAt(context, key)
  const stored: StoredToken = earlier || [uniqueId(host), host.time()]
  const [token, firstSentAt] = stored
  const isLatest = !earlier || records.load(latestKey) === token

  if (!context.swept) host.list(TOKEN_KEY).forEach((old) => pendingAt(context, old) || records.save(old))
  context.swept = true
  // A pending token is worth more than any cached answer.
  if (key && !records.save(key, stored)) {
    context.answers.empty()
    records.save(key, stored)
  }
  records.save(latestKey, key && isLatest && token)
  return [
    call.idempotencyKey == null ? token : String(call.idempotencyKey),
    isLatest && Math.abs(host.time() - firstSentAt) <= RETRY_WINDOW,
  ]
}
