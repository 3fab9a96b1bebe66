import type { InvocationFault, Untyped } from '../types'

export type Fields = Record<string, Untyped>

/** One call that a function made to WeChat. */
export interface ApiCall {
  /** Such as `subscribeMessage.send` or `unifiedOrder`. */
  api: string
  data: Fields
  /** The function that made it. */
  name: string
  requestID: string
  /** The user whose call it was serving. */
  openid?: string
}

/** What the function gets, or a function that gives it. A numeric `errCode` fails the call; nothing means the default. */
export type ApiAnswer = Fields | ((data: Fields, call: ApiCall) => Fields | void | Promise<Fields | void>)

export interface StandIn {
  /** The latest 1,000. */
  readonly calls: ApiCall[]
  /** Queues one answer for each next call of this API. */
  script(api: string, ...answers: ApiAnswer[]): void
  /** Answers every call of this API that the script does not cover. */
  answer(api: string, answer: ApiAnswer): void
}

export interface Delivery {
  /** The function answered `{ errcode: 0 }`. Otherwise WeChat would deliver the notification again. */
  acknowledged: boolean
  result?: Untyped
  /** Why the function failed, if it did. */
  error?: string
}

export interface PayStandIn extends StandIn {
  /** The user pays, and no notification has arrived yet. */
  pay(outTradeNo: string): void
  /**
   * The user pays, if they have not, and one notification goes to the order's `functionName`. `fields` replace the
   * notification's. With `functionName` and `totalFee` among them, the order need not have been placed.
   */
  notify(outTradeNo: string, fields?: Fields, fault?: InvocationFault): Promise<Delivery>
}
