import { coded, serverText } from './errors'
import type { AppProcess } from './process'
import type { DirectReply, DirectRequest, Fault, FaultDetails, PhoneCloud, Send } from './types'

/** The server holds a round trip this long, then answers that the function is still running. */
const POLL_AFTER = 3000

const NAMED: Record<Extract<Fault, string>, FaultDetails> = {
  ok: {},
  'lose-request': { lose: 'request' },
  'lose-reply': { lose: 'reply' },
  duplicate: { duplicate: true },
  unavailable: { error: -501001 },
  throttled: { error: -501004 },
}

const FIELDS = 'delay replyDelay lose duplicate disconnect error ran killBefore killAfter dropReply coldStart'.split(
  ' ',
)

/** A misspelt fault would otherwise pass for a healthy network, and its test would prove nothing. */
export function detailsOf(fault: Fault | void): FaultDetails {
  const [words, known] = typeof fault === 'string' ? [[fault], Object.keys(NAMED)] : [Object.keys(fault ?? {}), FIELDS]
  const unknown = words.find((word) => !known.includes(word))
  if (unknown !== undefined) throw new TypeError(`Unknown fault "${unknown}". Use one of: ${known.join(', ')}.`)
  return typeof fault === 'string' ? NAMED[fault] : (fault ?? {})
}

/** What the SDK can hear about a request. */
export type News =
  | { kind: 'result'; result?: unknown; requestID?: string }
  | { kind: 'running' }
  | { kind: 'disconnected' }
  | { kind: 'server-error'; text: string; errCode?: number }
  | { kind: 'error'; error: unknown }

/** One call, across the SDK's round trips. */
export interface Request {
  send: Send
  json: string
  /** The latest run of the function. */
  run?: Promise<News>
  /** The SDK has heard that the function is running, so it now only asks for that run's result. */
  polling?: boolean
  /** An upload that is aborted on its way never arrives. */
  aborted?: boolean
  onArrival?(): void
}

export type Link = ReturnType<typeof createLink>

/** The network between a phone and its cloud. */
export function createLink(app: AppProcess, cloud: PhoneCloud, openid: string) {
  const open = new Set<(news: News) => void>()
  const followers = new Map<() => void, Promise<() => void> | undefined>()
  let online = true

  async function ask(request: DirectRequest): Promise<DirectReply> {
    if (cloud.request) return cloud.request(request, { openid })
    throw new Error(
      'This cloud has no database or files. Use createLocalCloud, or inlineCloud from wx-db-service/testing.',
    )
  }

  function unfollow(listener: () => void): void {
    void followers.get(listener)?.then((stop) => stop())
    followers.delete(listener)
  }

  function invoke({ send: { api, name, config }, json }: Request, details: FaultDetails): Promise<News> {
    if (api) {
      return ask({ action: name, params: JSON.parse(json) as object }).then(
        (result) => ({ kind: 'result', result }),
        (error: unknown) => ({ kind: 'error', error }),
      )
    }
    const { killBefore, killAfter, dropReply, coldStart } = details
    const faulty = (killBefore ?? killAfter ?? dropReply ?? coldStart) !== undefined
    const fault = faulty ? { killBefore, killAfter, dropReply, coldStart } : undefined
    return cloud.callFunction({ name, data: JSON.parse(json) as Send['data'], config }, { openid, fault }).then(
      ({ result, requestID }) => ({ kind: 'result', result, requestID }),
      (error: unknown) => {
        const text = serverText(error)
        return text ? { kind: 'server-error', text } : { kind: 'error', error }
      },
    )
  }

  function scriptedEnd({ disconnect, error }: FaultDetails): News | undefined {
    if (disconnect) return { kind: 'disconnected' }
    if (typeof error === 'number')
      return { kind: 'server-error', text: coded(error, 'simulated fault'), errCode: error }
    return error && { kind: 'error', error }
  }

  return {
    isOnline: () => online,

    /** Losing the network fails every open request, whether or not it has reached the cloud. */
    setOnline(next: boolean): void {
      online = next
      if (online) [...followers.keys()].forEach((listener) => listener())
      else [...open].forEach((hear) => hear({ kind: 'disconnected' }))
    },

    forgetRequests(): void {
      open.clear()
      for (const listener of followers.keys()) unfollow(listener)
    },

    /** Reaches the cloud at once, and meets no fault. */
    ask,

    /** Calls `listener` when the database may have changed: at once, or else on coming back online. */
    follow(listener: () => void): () => void {
      // A cloud that fails here also fails the follower's first read, which reports it.
      followers.set(
        listener,
        cloud.subscribe?.(() => online && listener()).catch(() => () => {}),
      )
      return () => unfollow(listener)
    },

    /** Carries one request. Returns the way to stop listening for its news. */
    carry(request: Request, fault: FaultDetails, hear: (news: News) => void): () => void {
      const tell = (news: News) => {
        if (fault.lose !== 'reply') app.outside(fault.replyDelay, () => open.has(hear) && hear(news))
      }
      let stopPolling = () => {}
      const poll = () => {
        if (!open.has(hear)) return
        stopPolling = app.after(POLL_AFTER, () => {
          poll()
          tell({ kind: 'running' })
        })
      }
      const arrive = () => {
        if (request.aborted) return
        const end = scriptedEnd(fault)
        if (end && !fault.ran) return tell(end)
        request.onArrival?.()
        poll()
        if (!request.polling) {
          request.run = invoke(request, fault)
          if (fault.duplicate) void invoke(request, {})
        }
        void request.run!.then((news) => {
          stopPolling()
          tell(end ?? news)
        })
      }

      open.add(hear)
      if (!online) hear({ kind: 'disconnected' })
      else if (fault.lose !== 'request') app.outside(fault.delay, arrive)
      return () => {
        open.delete(hear)
        stopPolling()
      }
    },
  }
}
