/** What the engine and an instance say to each other. Each command is answered by one `done`, `threw` or `crashed`. */

export interface PlatformContext {
  time_limit_in_ms: number
  [field: string]: string | number
}

export interface Surroundings {
  env: Record<string, string>
  /** Set only when the cloud runs on a clock of its own. */
  now?: number
}

export type Command =
  | { type: 'boot'; sdk: string; image?: Uint8Array }
  | ({ type: 'load'; folder: string; entry: string } & Surroundings)
  | ({ type: 'invoke'; event: string; context: PlatformContext } & Surroundings)

export type Answer = { type: 'done'; json?: string; image?: Uint8Array } | { type: 'threw' | 'crashed'; text: string }

export type Report = Answer | { type: 'log'; level: 'log' | 'error'; text: string }

/** A request's number within its instance, and the numbers of those that were unanswered when it was sent. */
export interface SendOrder {
  number: number
  unanswered: number[]
}

export const ORDER_HEADER = 'x-send-order'
