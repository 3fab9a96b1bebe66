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

/** Any other error comes from a store that could not make sense of a request, or from a test's own script. */
export const refusalOf = (error: unknown, action: string) => ({
  code:
    error instanceof WireError ? error.code : action.startsWith('database.') ? 'DATABASE_REQUEST_FAILED' : 'SYS_ERR',
  message: (error as Error).message,
})
