/** What the gateway does with each request of an instance, scripted faults included. */
import { randomUUID } from 'node:crypto'
import type { DatabaseParams } from './database/actions'
import type { Database } from './database/database'
import type { Invocation } from './functions/invocation'
import type { Runner } from './functions/runner'
import type { GatewayHandler } from './gateway'
import type { SendOrder } from './instance/messages'
import type { Journal } from './journal'
import type { DatabaseRequest, LogEntry } from './types'
import { Unsupported, WireError } from './wire-error'

interface Params extends DatabaseParams {
  action: string
  function_name: string
  request_data: string
  apiName?: string
}

interface Parts {
  runner: Runner
  database: Database
  requests: Journal<DatabaseRequest>
  log: (entry: LogEntry) => void
}

const DATABASE = 'database.'

export function route({ runner, database, requests, log }: Parts): GatewayHandler {
  /** Functions often swallow errors, so the use of something unsupported is logged as well. */
  function refuse(error: unknown, { name, requestID }: Invocation) {
    const { message } = error as Error
    if (error instanceof Unsupported) log({ name, requestID, level: 'error', text: message })
    return { code: error instanceof WireError ? error.code : 'DATABASE_REQUEST_FAILED', message }
  }

  async function query(params: Params, invocation: Invocation, order?: SendOrder) {
    const { name, requestID, fault } = invocation
    const number = ++invocation.databaseRequests
    if (number === fault.killBefore) return void invocation.kill()

    const action = params.action.slice(DATABASE.length)
    const { collectionName: collection, transactionId } = params
    const entry: DatabaseRequest = { name, requestID, action, collection, transactionId }
    requests.add(entry)
    const reply = await database.handle(action, params, order).catch((error) => {
      const refusal = refuse(error, invocation)
      entry.error = refusal.code
      return refusal
    })
    if (number === fault.killAfter) return void invocation.kill()
    return number === fault.dropReply ? undefined : reply
  }

  async function callFunction(params: Params, invocation: Invocation) {
    const outcome = await runner.invokeFrom(invocation, params.function_name, params.request_data || '{}')
    const requestId = outcome.requestID
    if ('json' in outcome) return { requestId, data: { response_data: outcome.json } }
    return { requestId, code: outcome.failure.wireCode, message: outcome.failure.text }
  }

  async function answer(params: Params, invocation: Invocation, order?: SendOrder) {
    if (params.action.startsWith(DATABASE)) return query(params, invocation, order)
    if (params.action === 'functions.invokeFunction') return callFunction(params, invocation)
    return refuse(new Unsupported([params.action, params.apiName].filter(Boolean).join(' ')), invocation)
  }

  return async ({ instanceId, body, order }) => {
    const invocation = runner.invocationOn(instanceId, order?.call)
    if (!invocation) return undefined
    const reply = await answer(parseParams(body), invocation, order)
    return reply && { requestId: randomUUID(), ...reply }
  }
}

/** Open API and payment calls come as multipart forms, from which only the names are needed. */
function parseParams(body: string): Params {
  if (body.startsWith('{')) return JSON.parse(body) as Params
  const field = (name: string) => new RegExp(`name="${name}"\r\n\r\n(.*)`).exec(body)?.[1]
  return { action: field('action') ?? 'this request', apiName: field('apiName') } as Params
}
