/** What the platform gives a function: its environment variables, its event and its context. */
import type { PlatformContext } from '../instance/messages'
import type { Caller, LocalCloudOptions } from '../types'

const ENV_ID = 'local-env'
const REGION = 'ap-shanghai'
export const APPID = 'wx0000000000000000'
export const DEFAULT_OPENID = 'local-openid'
const MINI_PROGRAM_SOURCES = ['wx_client', 'wx_devtools', 'wx_localdebug']

export interface Identity {
  source: string
  /** The fields of `getWXContext()`. */
  fields: Record<string, string>
}

export function identify({ source = 'wx_client', openid, wxContext }: Caller): Identity {
  openid ??= MINI_PROGRAM_SOURCES.includes(source) ? DEFAULT_OPENID : undefined
  return { source, fields: { APPID, ...(openid && { OPENID: openid, CLIENTIP: '127.0.0.1' }), ...wxContext } }
}

export const instanceEnv = (gatewayUrl: string): Record<string, string> => ({
  // Without this one the SDK asks a metadata host where it is running.
  TENCENTCLOUD_RUNENV: 'SCF',
  TCB_CONTEXT_CNFG: JSON.stringify({ URL: gatewayUrl }),
  TENCENTCLOUD_SECRETID: 'local',
  TENCENTCLOUD_SECRETKEY: 'local',
  TENCENTCLOUD_REGION: REGION,
  SCF_NAMESPACE: ENV_ID,
  TCB_ENV: ENV_ID,
  TZ: 'UTC',
  // Turns on cloud.logger(), and turns off the SDK's slow-query timer.
  _SCF_TCB_LOG: '1',
  SILENCE: 'true',
})

export function invocationEnv(name: string, { source, fields }: Identity): Record<string, string> {
  const identity = Object.fromEntries(Object.entries(fields).map(([key, value]) => [`WX_${key}`, value]))
  return { ...identity, WX_CONTEXT_KEYS: Object.keys(identity).join(), TCB_SOURCE: source, SCF_FUNCTIONNAME: name }
}

/**
 * The platform writes a call's variables over the last call's, and removes none. `getWXContext()` reads those that
 * WX_CONTEXT_KEYS lists, so after a call with no user it still gives the last one.
 */
export function overwrite(stale: Record<string, string>, own: Record<string, string>): Record<string, string> {
  const env = { ...stale, ...own }
  if (own.WX_OPENID || own.WX_FROM_OPENID) return env
  const keys = new Set([stale, own].flatMap(({ WX_CONTEXT_KEYS }) => WX_CONTEXT_KEYS?.split(',') ?? []))
  return { ...env, WX_CONTEXT_KEYS: [...keys].join() }
}

/** Only a call straight from a mini-program gains fields. */
export function eventFor(data: string, { source, fields }: Identity): string {
  if (!MINI_PROGRAM_SOURCES.includes(source)) return data
  const userInfo = { appId: fields.APPID, openId: fields.OPENID }
  return JSON.stringify({ ...(JSON.parse(data) as object), tcbContext: {}, userInfo })
}

/** The fields of `context` that hold a call's own variables. Newer runtimes added `environment`, and kept `environ`. */
export function variablesFields(
  field: LocalCloudOptions['callVariables'],
  env: Record<string, string>,
): Record<string, string> {
  const pairs = Object.entries(env).map((pair) => pair.join('='))
  return { environ: pairs.join(';'), ...(field !== 'environ' && { environment: JSON.stringify(env) }) }
}

export function contextFor(name: string, requestID: string, timeLimit: number): PlatformContext {
  return {
    function_name: name,
    function_version: '$LATEST',
    namespace: ENV_ID,
    request_id: requestID,
    time_limit_in_ms: timeLimit,
    memory_limit_in_mb: 256,
    tencentcloud_region: REGION,
  }
}
