/** Requests that a phone makes of the database, file storage or a container, with no function between. */
import { apiError, LINK_FAILED, refusal } from './errors'
import type { Link, News, Request } from './link'
import type { AppProcess } from './process'
import type { DirectReply, FaultDetails, Send } from './types'

const TIMEOUT = 15_000
/** The default of app.json's `networkTimeout`. */
const FILE_TIMEOUT = 60_000

export interface Trip<Data> {
  answer: Promise<Data>
  /** Fails it now. A request that has not reached the cloud never does. */
  abort(this: void): void
}

export type StartTrip = <Data>(
  api: string,
  action: string,
  params: object,
  onSent?: (share: number) => void,
) => Trip<Data>

/** The `data` of a reply. Throws its refusal. */
export function dataOf<Data>(api: string, { data, code, message = '' }: DirectReply): Data {
  if (code) throw refusal(api, code, message)
  return data as Data
}

/** Each is sent once: WeChat's SDK is not known to resend them, as it does a function's call. */
export function createTrips(app: AppProcess, link: Link, depart: (send: Send) => FaultDetails): StartTrip {
  return <Data>(api: string, action: string, params: object, onSent?: (share: number) => void) => {
    let abort = () => {}
    const reply = new Promise<DirectReply>((resolve, reject) => {
      const json = JSON.stringify(params)
      const send = { api, name: action, data: JSON.parse(json) as Send['data'], time: app.now(), resends: 0 }
      const request: Request = { send, json }
      const fault = depart(send)
      const deliver = app.inbox()
      let ended = false
      const later = (run: () => void) => void Promise.resolve().then(() => deliver(() => ended || run()))

      function end(): void {
        ended = true
        stops.forEach((stop) => stop())
      }
      function fail(error: unknown): void {
        end()
        // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- a scripted error may be any object
        reject(error)
      }
      function hear(news: News): void {
        if (news.kind === 'running') return
        if (news.kind === 'disconnected') return fail(apiError(api, LINK_FAILED))
        if (news.kind === 'server-error') return fail(apiError(api, 'simulated fault', news.errCode))
        if (news.kind === 'error') return fail(news.error)
        end()
        resolve(news.result as DirectReply)
      }

      request.onArrival = () => later(() => onSent?.(1))
      const stops = [
        app.after(action.startsWith('storage.') ? FILE_TIMEOUT : TIMEOUT, () => fail(apiError(api, 'Error: timeout'))),
        link.carry(request, fault, (news) => later(() => hear(news))),
      ]
      if (onSent && fault.delay) stops.push(app.after(fault.delay / 2, () => onSent(0.5)))
      abort = () => {
        request.aborted = true
        fail(apiError(api, 'abort'))
      }
    })
    return { answer: reply.then((answer) => dataOf<Data>(api, answer)), abort }
  }
}
