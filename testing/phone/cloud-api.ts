import { inCallersStyle, type Callbacks } from './call-styles'
import { createEncoder, kindOf, markers } from './data'
import { localError } from './errors'
import type { AppProcess } from './process'
import type { CallResult } from './round-trips'
import type { FunctionCall, Send } from './types'

const NOT_INITIALISED =
  "Cloud API isn't enabled, please call wx.cloud.init first\n请先调用 wx.cloud.init() 完成初始化后再调用其他云 API。"

const wrongType = (what: string, wanted: string, value: unknown) =>
  localError(-401003, `${what} should be ${wanted} instead of ${kindOf(value).toLowerCase()};`)

interface Parts {
  app: AppProcess
  openData: Map<string, unknown>
  transmit(this: void, send: Send, json: string): Promise<CallResult>
}

/** `wx.cloud`. `state.ready` says whether `init` has been called. */
export function createCloudApi({ app, openData, transmit }: Parts) {
  const encode = createEncoder(openData)
  const state = { ready: false, env: undefined as string | undefined }

  async function call({ name, data }: FunctionCall, env: string | undefined): Promise<CallResult> {
    if (typeof name !== 'string') throw wrongType('parameter.name', 'string', name)
    if (data && kindOf(data) !== 'Object') throw wrongType('parameter.data', 'object', data)
    // The SDK copies only the top level now, and builds the JSON a tick later.
    const copy = { ...data }
    await Promise.resolve()
    const json = encode(copy)
    const config = env === undefined ? undefined : { env }
    return transmit({ name, data: JSON.parse(json) as Send['data'], config, time: app.now(), resends: 0 }, json)
  }

  const caller =
    (owner: { ready: boolean }, envOf: (options: FunctionCall) => string | undefined) =>
    (options: FunctionCall & Callbacks<CallResult>) => {
      if (!owner.ready) throw localError(-1, NOT_INITIALISED)
      if (kindOf(options) !== 'Object') throw wrongType('parameter', 'object', options)
      return inCallersStyle(options, call(options, envOf(options)))
    }

  /** A shared environment. It ignores `config.env`. */
  function Cloud({ resourceEnv }: { resourceAppid?: string; resourceEnv: string }) {
    const instance = { ready: false }
    return {
      ...markers,
      init: () => Promise.resolve().then(() => void (instance.ready = true)),
      callFunction: caller(instance, () => resourceEnv),
    }
  }

  const api = {
    ...markers,
    Cloud,
    init: (options?: { env?: string }) => void Object.assign(state, { ready: true, env: options?.env }),
    callFunction: caller(state, (options) => options.config?.env ?? state.env),
  }
  return { api, state }
}
