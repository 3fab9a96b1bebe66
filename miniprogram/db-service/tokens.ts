import type { Call } from './call'
import { LATEST_KEY, TOKEN_KEY, type StoredToken } from './formats'
import type { Host } from './host'
import type { Records } from './storage'
import { hash, uniqueId } from './text'

/** Far below the seven days for which the server keeps a receipt. */
const KEEP = 24 * 3600_000
/** After this, the same call is more likely a second purchase than a retry. */
const RETRY_WINDOW = 10 * 60_000

/** A call's hold on the token of its intent. */
export interface Claim {
  token: string
  /** An earlier call may have been sent under this token. */
  inherited?: boolean
  /** That call is recent, and no other write to the function has followed it. */
  recent?: boolean
  /** Ends the intent: the same call will be a new purchase. */
  release(): void
}

export interface Tokens {
  /** Takes the intent's pending token, or stores a new one. */
  claim(call: Call): Claim
  /** Whether an earlier call may have been sent under the token that this one would get. */
  isPending(call: Call): boolean
  /** Notes a write that has no stored token. */
  interrupt(call: Call): void
}

export function createTokens(host: Host, records: Records, makeRoom: () => void): Tokens {
  let swept = false

  const keyOf = ({ lane, identity, options: { lock } }: Call) => TOKEN_KEY + hash(lane + (lock ? `#${lock}` : identity))
  const latestKeyOf = (call: Call) => LATEST_KEY + hash(call.lane)
  const interrupt = (call: Call) => void records.set(latestKeyOf(call))

  function pending(key: string): StoredToken | undefined {
    const stored = records.get(key) as StoredToken | undefined
    return stored && typeof stored.token === 'string' && !(host.now() - stored.sentAt > KEEP) ? stored : undefined
  }

  function sweep(): void {
    swept = true
    for (const key of host.keys()) if (key.startsWith(TOKEN_KEY) && !pending(key)) records.set(key)
  }

  return {
    interrupt,
    isPending: (call) => call.options.idempotencyKey != null || (call.options.lock !== false && !!pending(keyOf(call))),
    claim(call) {
      const { idempotencyKey, lock } = call.options
      const keyed = idempotencyKey != null
      if (keyed || lock === false) {
        interrupt(call)
        // Nothing here can prove that an app's own key is unused, on this phone or another.
        return { token: keyed ? String(idempotencyKey) : uniqueId(host), inherited: keyed, recent: true, release() {} }
      }

      if (!swept) sweep()
      const key = keyOf(call)
      const latestKey = latestKeyOf(call)
      const earlier = pending(key)
      const stored = earlier || { token: uniqueId(host), sentAt: host.now() }
      const { token } = stored
      const isLatest = () => records.get(latestKey) === token
      if (!earlier) {
        // A pending token is worth more than any cached answer.
        if (!records.set(key, stored)) {
          makeRoom()
          records.set(key, stored)
        }
        records.set(latestKey, token)
      } else if (!isLatest()) interrupt(call)

      return {
        token,
        inherited: !!earlier,
        recent: isLatest() && Math.abs(host.now() - stored.sentAt) <= RETRY_WINDOW,
        release() {
          records.set(key)
          if (isLatest()) interrupt(call)
        },
      }
    },
  }
}
