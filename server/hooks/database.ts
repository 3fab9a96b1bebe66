/** Every database request of the SDK passes through one method, whichever handle made it and whenever that was made. */
import { misuse } from '../misuse'
import { environmentOf, type Database, type Requester } from '../sdk'
import { COUNT, GET, INSERT, type Params, type Request } from '../transaction/requests'
import { Activity } from './activity'
import { supervision, unsupervised, type Supervisor } from './supervisor'
import { sendStray } from './strays'

export function hookDatabase(requester: Requester): void {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its own `this`
  const original = requester.send
  requester.send = function (action, params, options) {
    const store = supervision.getStore()
    if (typeof store === 'string') return original.call(this, action, params, options)
    const send = (action: string, params: Params) => unsupervised(() => original.call(this, action, params, options))
    const request = { action, params, send: Object.assign(send, { environment: environmentOf(this) }) }
    return store?.live ? store.request(request) : sendStray(request, store)
  }
}

/** Proves, with no network, that this SDK's requests reach the hook and look as they are expected to. */
export function checkCovered(database: Database): void {
  const seen: Request[] = []
  const never = () => new Promise<never>(() => {})
  const probe: Supervisor = {
    activity: new Activity(),
    live: true,
    request: (request) => (seen.push(request), never()),
    read: never,
    defer: never,
    refusalOf: uncovered,
  }
  const collection = database.collection('probe')
  const send = (request: () => Promise<unknown>, action: string) => {
    supervision.run(probe, () => void request().catch(() => {}))
    const last = seen.pop()
    if (last?.action !== action || last.params.collectionName !== 'probe') throw uncovered()
    return last.params
  }
  // Reads come first, so that an SDK that bypasses the hook is never made to write.
  const { query } = send(() => collection.doc('id').get(), GET)
  send(() => collection.where({ _id: 'id' }).count(), COUNT)
  const { data } = send(() => collection.add({ data: { n: 1 } }), INSERT)
  if (query !== '{"_id":"id"}' || data?.[0] !== '{"n":{"$numberInt":"1"}}') throw uncovered()
}

export const uncovered = (): Error =>
  misuse('exactlyOnce cannot protect the database calls of this wx-server-sdk. Use version 2.6.3, 3 or 4.')
