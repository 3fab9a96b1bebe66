/** An error for a mistake in how the library is used. `advice` says what to do. */
export const misuse = (advice: string): Error => new TypeError(`wx-db-service: ${advice}`)

/** The handler asked for something that cannot be made exactly-once. Its call ends, even if it catches this. */
export class Unprotectable extends Error {
  constructor(advice: string) {
    super(`wx-db-service: ${advice}`)
  }
}
