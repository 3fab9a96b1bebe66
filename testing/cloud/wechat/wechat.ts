/** WeChat's own servers, as `cloud.openapi` and `cloud.cloudPay` reach them. */
import { types } from 'node:util'
import type { Invocation } from '../functions/invocation'
import { WireError } from '../wire-error'
import { toCamelCase, toSnakeCase } from './keys'
import { decode, encode } from './messages'
import { answerOpenApi } from './open-api'
import { Payments } from './payments'
import { Recorder } from './recorder'
import type { Fields } from './types'

interface Request {
  openApi?: { pairs: { key: string; value: Buffer; filename?: string }[] }
  service?: { request?: Buffer }
}

/** The few calls that the SDK makes with messages of their own, by the name under which it sends them. */
const SERVICES: Record<string, { api: string; request: string; response: string }> = {
  ApiGetOpenDataByCloudId: { api: 'getOpenData', request: 'OpenDataRequest', response: 'OpenDataResponse' },
  ApiVoipSign: { api: 'getVoIPSign', request: 'VoipRequest', response: 'SignResponse' },
  GetCloudCallSign: { api: 'getCloudCallSign', request: 'SignRequest', response: 'SignResponse' },
}

const callOf = (api: string, data: Fields, { name, requestID, identity }: Invocation) => ({
  api,
  data: toCamelCase(data),
  name,
  requestID,
  openid: identity.fields.OPENID,
})

/** A test may write the code as the function sees it or as WeChat's documents do. */
const asJson = ({ errCode, errMsg = 'ok', ...fields }: Fields) =>
  JSON.stringify({ errcode: (errCode as unknown) ?? 0, errmsg: errMsg as unknown, ...toSnakeCase(fields) })

export class WeChat {
  readonly openapi: Recorder
  readonly cloudPay: Recorder
  readonly payments: Payments

  constructor(clock: { now(): number }) {
    this.payments = new Payments(clock)
    this.openapi = new Recorder((call) => answerOpenApi(call, clock.now()))
    this.cloudPay = new Recorder((call) => this.payments.answer(call))
  }

  async callOpenApi(api: string, bytes: Buffer, invocation: Invocation): Promise<Buffer> {
    // Another account's environment is this one too, so any credentials will do.
    if (api === 'getCrossAccountToken')
      return encode('Response', {
        body: encode('TokenResponse', { credentials: { secretId: 'local', secretKey: 'local' } }),
      })
    const { openApi, service } = decode<Request>('Request', bytes)
    if (service) return this.callService(api, service.request ?? Buffer.alloc(0), invocation)

    const pairs = openApi?.pairs.map(({ key, value, filename }) => [
      key,
      filename ? value : (JSON.parse(value.toString()) as unknown),
    ])
    const answer = await this.openapi.hear(callOf(api, Object.fromEntries(pairs ?? []) as Fields, invocation))
    if (types.isUint8Array(answer.buffer))
      return encode('Response', { body: answer.buffer, contentType: String(answer.contentType ?? 'image/jpeg') })
    return encode('Response', { body: Buffer.from(asJson(answer)), contentType: 'application/json' })
  }

  /** For `cloud.callOpenAPI`, the older form, which speaks JSON. */
  async callJsonApi(api: string, json: string, invocation: Invocation): Promise<object> {
    const answer = await this.openapi.hear(callOf(api, JSON.parse(json || '{}') as Fields, invocation))
    return { data: { responseData: asJson(answer) } }
  }

  async callPayApi(api: string, json: string, invocation: Invocation): Promise<Buffer> {
    const answer = await this.cloudPay.hear(callOf(api, JSON.parse(json) as Fields, invocation))
    if (answer.errCode && typeof answer.errCode === 'number')
      throw new WireError('SYS_ERR', String(answer.errMsg ?? answer.errCode))
    // The SDK takes an answer sent as JSON for the gateway's own refusal.
    return Buffer.from(JSON.stringify(toSnakeCase(answer)))
  }

  private async callService(name: string, bytes: Buffer, invocation: Invocation): Promise<Buffer> {
    const { api, request, response } = SERVICES[name]!
    const answer = await this.openapi.hear(callOf(api, decode<Fields>(request, bytes), invocation))
    const list = (answer.list as object[] | undefined)?.map((item) => ({ json: JSON.stringify(item) }))
    return encode('Response', {
      body: encode(response, { ...answer, list }),
      serviceError: Number(answer.errCode ?? 0),
    })
  }
}
