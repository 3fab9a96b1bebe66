const BRAND = Symbol.for('wx-db-service.BusinessError')

/** A handler's deliberate "no". It is recorded as the final answer, and the user is shown `message`. */
export class BusinessError extends Error {
  override name = 'BusinessError'
  /** Reaches the client as `businessCode`. */
  readonly code: string | number

  constructor(code: string | number, message = String(code)) {
    super(message)
    this.code = code
    Object.defineProperty(this, BRAND, { value: true })
  }
}

/** Not `instanceof`: a function can hold two copies of this file, one bundled and one installed. */
export function isBusinessError(error: unknown): error is BusinessError {
  const candidate = Object(error) as Partial<Error>
  return BRAND in candidate || candidate.name === 'BusinessError'
}
