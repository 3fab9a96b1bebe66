import type { Call } from './call'
import type { Context } from './context'
import { LATEST_KEY, TOKEN_KEY, type StoredToken } from './formats'
import { hash, uniqueId } from './text'

/** From a token's latest call. Far below the seven days for which the server keeps a receipt. */
const KEEP = 24 * 3600_000
/** After this, the same call is more likely a second purchase than a retry. */
const RETRY_WINDOW = 10 * 60_000

/** A call's hold on the token of its intent. */
export type Claim = [
  token: string,
  /** Nothing but the data could tell this call from a plain retry of an earlier one under the token. */
  isRecent: boolean,
]

function pendingAt({ host, records }: Context, key: string | false): StoredToken | false {
  const stored = (key && records.load(key)) as StoredToken | false
  return stored && host.time() - stored[2] <= KEEP && stored
}

/** Whether an earlier call may have run under this one's token. Nothing on a phone proves an app's own key unused. */
export const inherits = (context: Context, call: Call): unknown => call.ownToken || pendingAt(context, call.tokenKey)

/** The same for a call that has no flight yet. `ready` might have signed it in as the owner of any pending token. */
export const mayInherit = (context: Context, call: Call): unknown =>
  inherits(context, call) || (call.mode === 'token' && call.ready && context.host.list(TOKEN_KEY)[0])

/** Ends an intent: the same call will be a new purchase. */
export function release(context: Context, call: Call): void {
  if (call.tokenKey) context.records.save(call.tokenKey)
}

/** Notes a write, and for a `'token'` write takes its intent's pending token or stores a new one. */
export function claim(context: Context, call: Call): Claim {
  const { host, records } = context
  const key = call.tokenKey
  const latestKey = LATEST_KEY + hash(call.lane)
  const earlier = pendingAt(context, key)
  const now = host.time()
  const [token, firstSentAt] = earlier || [uniqueId(host), now]
  const stored: StoredToken = [token, firstSentAt, now]
  const isLatest = !earlier || records.load(latestKey) === hash(token)

  if (!context.swept) host.list(TOKEN_KEY).forEach((old) => pendingAt(context, old) || records.save(old))
  context.swept = true
  // A pending token is worth more than any cached answer.
  if (key && !records.save(key, stored)) {
    context.answers.empty()
    records.save(key, stored)
  }
  records.save(latestKey, key && isLatest && hash(token))
  return [call.ownToken || token, isLatest && Math.abs(now - firstSentAt) <= RETRY_WINDOW]
}
