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

/** These travel as JSON, the one form that every version of Node reads. `id` is the call's request id. */
export type Command = { id: string } & (
  | { type: 'boot'; sdk: string }
  | ({ type: 'load'; folder: string; entry: string } & Surroundings)
  | ({ type: 'invoke'; event: string; context: PlatformContext } & Surroundings)
)

export type Answer = { type: 'done'; json?: string; image?: string } | { type: 'threw' | 'crashed'; text: string }

export type Report = { id?: string } & (Answer | { type: 'log'; level: 'log' | 'error'; text: string })

/** A request's number within its instance, and the numbers of those that were unanswered when it was sent. */
export interface SendOrder {
  number: number
  /** The id of the call that made it. */
  call?: string
  unanswered: number[]
}

export const ORDER_HEADER = 'x-send-order'
