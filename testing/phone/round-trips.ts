import { decodeResult } from './data'
import { createTrace, gaveUp, LINK_FAILED } from './errors'
import type { Link, News, Request } from './link'
import type { AppProcess } from './process'
import type { FaultDetails, Send } from './types'

// The SDK's own figures.
const TRIP_TIMEOUT = 15_000
const RESULT_LIFETIME = 60_000
const MAX_RESENDS = 2
const MAX_TRIPS = 12

/** A real timer is always a little late. */
const TIMER_SLACK = 100

export interface CallResult {
  errMsg: string
  result: unknown
  requestID: string
}

/** What WeChat's SDK does with one call: it resends after silence or a broken link, and polls a slow function. */
export function createRoundTrips(app: AppProcess, link: Link, faultFor: (send: Send) => FaultDetails) {
  let serial = 0

  return (send: Send, json: string) =>
    new Promise<CallResult>((resolve, reject) => {
      const id = ++serial
      const deliver = app.inbox()
      const trace = createTrace(app.now, `${app.now()}-0.${String(id).padStart(16, '0')}`)
      const request: Request = { send, json }
      const retries = { timeout: 0, link: 0 }
      let trips = 0
      let stopTimer = () => {}
      let hangUp = () => {}

      function awaitTrip(): void {
        trips++
        const sentAt = app.now()
        stopTimer = app.after(TRIP_TIMEOUT, () => {
          if (app.now() - sentAt <= TRIP_TIMEOUT + TIMER_SLACK) return timeOut()
          // The timer is late, so the app was suspended: a reply may be waiting behind it.
          stopTimer = app.after(0, app.now() - sentAt > RESULT_LIFETIME ? expire : timeOut)
        })
      }

      function transmit(): void {
        const fault = faultFor(send)
        let current = true
        awaitTrip()
        const stop = link.carry(
          request,
          fault,
          (news) => void Promise.resolve().then(() => deliver(() => current && hear(news))),
        )
        hangUp = () => {
          current = false
          stop()
        }
      }

      function resend(step: string): void {
        hangUp()
        trace.add(`${step}, retry`)
        send.resends++
        transmit()
      }

      function fail(error: unknown): void {
        hangUp()
        // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- a scripted error may be any object
        reject(error)
      }

      function timeOut(): void {
        if (retries.timeout++ < MAX_RESENDS) resend('timeout')
        else fail(gaveUp(-404012, trace.end('timeout, abort')))
      }

      function expire(): void {
        const detail = 'timeout for retry, cannot retry fetching the result anymore'
        fail(gaveUp(-404010, `${detail} ${trace.end('timeout, exceed max retry gap')}`))
      }

      const abort = (text: string) => fail(trace.abort(text))

      function hear(news: News): void {
        stopTimer()
        switch (news.kind) {
          case 'result':
            hangUp()
            return resolve({
              errMsg: 'cloud.callFunction:ok',
              result: decodeResult(news.result),
              requestID: news.requestID ?? `request-${id}`,
            })
          case 'running':
            if (trips >= MAX_TRIPS) return fail(gaveUp(-404005, trace.end('too many polls, abort')))
            request.polling = true
            trace.add('normal poll')
            return awaitTrip()
          case 'disconnected':
            return retries.link++ < MAX_RESENDS ? resend(`system error (${LINK_FAILED})`) : abort(LINK_FAILED)
          case 'server-error':
            return abort(`Error: ${news.text}`)
          case 'error':
            return fail(news.error)
        }
      }

      transmit()
    })
}
