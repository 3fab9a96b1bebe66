/** What the platform says about one invocation: who called, which function, and how long it may run. */
import type { Cloud } from './sdk'
import { isObject } from './values'

type Variables = Record<string, unknown>

/** Any other source, a chain such as `wx_client,scf` included, may show the previous caller's OPENID. */
const MINI_PROGRAM_SOURCES = ['wx_client', 'wx_devtools']

export interface Caller {
  /** Set when the call comes from another mini-program, through a shared environment. */
  appid?: string
  openid?: string
}

/** Call it before any `await`: the SDK reads identity from `process.env`, which the next call replaces. */
export function callerOf(cloud: Cloud, context: unknown): Caller {
  const own = ownVariables(context)
  const wx = cloud.getWXContext() as Variables
  if (!MINI_PROGRAM_SOURCES.includes((own.TCB_SOURCE ?? wx.SOURCE) as string)) return {}

  const read = (name: string): string | undefined => {
    if (own.WX_OPENID || own.WX_FROM_OPENID) return own[`WX_${name}`] as string | undefined
    // The SDK turns an all-digit id into a number, which drops leading zeros and rounds long ones.
    return typeof wx[name] === 'number' ? process.env[`WX_${name}`] : (wx[name] as string | undefined)
  }
  const guest = read('FROM_OPENID')
  return guest ? { appid: read('FROM_APPID'), openid: guest } : { openid: read('OPENID') || undefined }
}

/** Unlike `process.env`, these belong to this call alone. They include secrets, so they are never logged. */
function ownVariables(context: unknown): Variables {
  try {
    return Object(JSON.parse((context as { environment: string }).environment)) as Variables
  } catch {
    return {}
  }
}

/** A router may not pass `context` on to its routes. */
export function functionNameOf(context: unknown): unknown {
  return (isObject(context) && context.function_name) || process.env.SCF_FUNCTIONNAME
}

/** The ms until the platform stops this invocation, if `context` says. */
export function timeLeft(context: unknown): number | undefined {
  const { getRemainingTimeInMillis: remaining, time_limit_in_ms: limit } = Object(context) as Variables
  const left = Number(typeof remaining === 'function' ? remaining.call(context) : limit)
  return Number.isFinite(left) ? left : undefined
}

/** The platform's time limit for a new function. */
const DEFAULT_TIME_LIMIT = 3000

/** How long optional work may go on. The other half is left for the step under way, and for the reply. */
export const spareTime = (context: unknown): number => (timeLeft(context) ?? DEFAULT_TIME_LIMIT) / 2
