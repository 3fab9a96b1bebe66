/** A token write as a call asks for it, before it has a token. */
import type { Host } from '../host/host'
import { routeFieldsOf, toWireJson, type Payload } from '../transport/payload'
import type { Data } from '../values/guards'
import { hash } from '../values/text'
import type { Owner, WriteRecord } from './record'

export interface Draft extends Owner {
  readonly id: string
  readonly env: string | undefined
  readonly name: string
  readonly payload: Payload
  readonly lock?: string
  readonly invalidates?: readonly string[]
}

export function recordOf(host: Host, draft: Draft, fields: Partial<WriteRecord>): WriteRecord {
  const { id, home, account, env, name, payload, lock, invalidates } = draft
  return {
    id,
    order: 0,
    home,
    account,
    env,
    name,
    data: payload.hasMarker ? undefined : (JSON.parse(toWireJson(payload.data)) as Data),
    route: routeFieldsOf(payload.data),
    digest: hash(payload.identity),
    lock,
    invalidates,
    createdAt: host.now(),
    token: host.uniqueId(),
    calls: 1,
    status: 'unknown',
    ...fields,
  }
}
