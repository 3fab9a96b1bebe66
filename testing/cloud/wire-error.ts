/** A refusal, which the gateway sends as `{ code, message }` with HTTP status 200. */
export class WireError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

export class Unsupported extends WireError {
  constructor(feature: string) {
    super('INVALID_PARAM', `The local cloud does not support ${feature}.`)
  }
}
