/** The SDK's calls to anything but the database: which are harmless, which can wait, and which are refused. */
import type { SdkInternals } from '../sdk'
import { digest } from '../values'
import { supervisor, unsupervised, type Effect, type Supervisor } from './supervisor'

type Treatment = 'read' | 'defer' | 'refuse'

const OPEN_API: [RegExp, Treatment][] = [
  [/Message\.(send\w*|setTyping|setUpdatableMsg)$|^cloudbase\.sendSms/i, 'defer'],
  [/^(security|wxacode|ocr|img|search|analysis|urllink|urlscheme|shortlink)\./i, 'read'],
  [/(^|\.)(batch)?(get|query|list|check|verify|code2Session)\w*$/i, 'read'],
  // What `getOpenData` and `getVoIPSign` send.
  [/^Api(GetOpenDataByCloudId|VoipSign)$/, 'read'],
]

export const treatmentOfOpenApi = (api: string): Treatment =>
  OPEN_API.find(([pattern]) => pattern.test(api))?.[1] ?? 'refuse'

const treatmentOfPayApi = (api: string): Treatment => (/^(query|download)|Query/.test(api) ? 'read' : 'refuse')

/** What the SDK decodes a successful `openapi` reply into. */
const SENT = { contentType: 'application/json', respData: Buffer.from('{"errcode":0,"errmsg":"ok"}') }

interface ApiCall {
  api: string
  data: Buffer
}

type Method = (this: unknown, ...args: unknown[]) => Promise<unknown>
type Policy = (run: Supervisor, perform: () => Promise<unknown>, call: ApiCall) => Promise<unknown>

function hook(owner: object, name: string, policy: Policy): void {
  const methods = owner as Record<string, Method>
  const original = methods[name]!
  methods[name] = function (...args) {
    const run = supervisor()
    if (!run) return original.apply(this, args)
    return policy(run, () => unsupervised(async () => original.apply(this, args)), args[0] as ApiCall)
  }
}

function treat(run: Supervisor, treatment: Treatment, effect: Effect<unknown>, memoKey?: string): Promise<unknown> {
  if (treatment === 'defer') return run.defer(effect, SENT)
  const refusal = treatment === 'refuse' && run.refusalOf(effect.name)
  return refusal ? Promise.reject(refusal) : run.read(effect, treatment === 'read' ? memoKey : undefined)
}

export function hookServices({ provider, instance }: SdkInternals): void {
  const always = (treatment: Treatment, name: string): Policy => {
    return (run, perform) => treat(run, treatment, { name, perform })
  }
  hook(provider.api, 'callWXOpenAPI', (run, perform, { api, data }) => {
    // Some reads use up a one-time code or a quota, so a rerun gets the first run's reply.
    const memoKey = `${api} ${digest(data.toString('base64'))}`
    return treat(run, treatmentOfOpenApi(api), { name: `openapi.${api}`, perform }, memoKey)
  })
  hook(provider.api, 'callWXPayAPI', (run, perform, { api }) =>
    treat(run, treatmentOfPayApi(api), { name: `cloudPay.${api}`, perform }),
  )
  for (const name of ['uploadFile', 'deleteFile']) hook(provider.api, name, always('refuse', `cloud.${name}`))
  for (const name of ['downloadFile', 'getTempFileURL']) hook(provider.api, name, always('read', `cloud.${name}`))
  hook(Object.getPrototypeOf(instance) as object, 'callFunction', always('refuse', 'cloud.callFunction'))
}
