/** A handler's own HTTP requests. Those that only read are waited for, and the others are refused. */
import { ClientRequest } from 'http'
import { supervisor, unsupervised } from './supervisor'

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS']

/** The query is left out, since it often holds a secret. */
const nameOf = (method: string, target: string): string => `HTTP ${method} to ${target.split('?')[0]}`

/** A response that nobody reads never ends, so its body gets only this long. */
const BODY_WAIT = 300

const ending = (request: ClientRequest): Promise<unknown> =>
  new Promise((resolve) => {
    request.once('close', resolve)
    // Without a listener of the handler's, Node discards the response itself, and one of ours would stop that.
    if (request.listenerCount('response')) request.once('response', () => setTimeout(resolve, BODY_WAIT).unref())
  })

export function hookHttp(): void {
  hookClientRequest()
  hookFetch()
}

/** No byte leaves before one of these is called, whichever library or agent made the request. */
function hookClientRequest(): void {
  const allowed = new WeakMap<ClientRequest, boolean>()

  function judge(request: ClientRequest): boolean {
    const run = supervisor()
    if (!run) return true
    const { method, path } = request
    const refusal =
      !SAFE_METHODS.includes(method) && run.refusalOf(nameOf(method, `${String(request.getHeader('host'))}${path}`))
    // The listener keeps the refusal of a request that nobody watches from ending the process.
    if (refusal) request.on('error', () => {}).destroy(refusal)
    else void run.activity.trackService(ending(request))
    return !refusal
  }

  const methods = ClientRequest.prototype as unknown as Record<string, (...args: unknown[]) => unknown>
  for (const name of ['write', 'end', 'flushHeaders']) {
    const original = methods[name]!
    methods[name] = function (this: ClientRequest, ...args) {
      if (!allowed.has(this)) allowed.set(this, judge(this))
      return allowed.get(this) ? original.apply(this, args) : this
    }
  }
}

function hookFetch(): void {
  const original = globalThis.fetch as typeof fetch | undefined
  // Node has it from version 18.
  if (!original) return
  globalThis.fetch = (input, init) => {
    const run = supervisor()
    if (!run) return original(input, init)
    const { method = 'GET', url = (input as URL).toString() } = Object(input) as Partial<Request>
    const verb = (init?.method ?? method).toUpperCase()
    const name = nameOf(verb, url)
    const refusal = !SAFE_METHODS.includes(verb) && run.refusalOf(name)
    return refusal
      ? Promise.reject(refusal)
      : run.read({ name, perform: () => unsupervised(() => original(input, init)) })
  }
}
