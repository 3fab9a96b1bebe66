/** Tencent's own query builder, which also writes the requests of `wx-server-sdk` and reads their replies. */
import type * as tencent from '@cloudbase/database'

/** Resolves to the `data` of the reply. */
type Send = (action: string, params: object) => Promise<unknown>

/** Runs one of the builder's operations, each of which sends its request before it first waits. */
export type Through = <Result>(send: Send, operation: () => Promise<Result>) => Promise<Result>

class Transport {
  constructor(private readonly config: { send: Send }) {}

  async send(action: string, params: object) {
    return { data: await this.config.send(action, params) }
  }
}

function load(): typeof tencent {
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- an optional peer, which few tests need
    return require('@cloudbase/database') as typeof tencent
  } catch (cause) {
    throw new Error('wx.cloud.database() needs one more package. Run: npm install --save-dev @cloudbase/database', {
      cause,
    })
  }
}

/** `db.command` and the makers of special values, as pages call them. */
function valuesOf(db: tencent.Db) {
  const shapes = Object.entries(db.Geo as object) as [string, new (...args: unknown[]) => object][]
  // Pages write these with or without `new`, so none is an arrow.
  const Geo: Record<string, unknown> = {}
  for (const [name, Shape] of shapes) {
    Geo[name] = function (...args: unknown[]) {
      return new Shape(...args)
    }
  }
  // An empty search box gives an empty pattern, which only the server refuses.
  function RegExp({ regexp, options }: { regexp: string; options?: string }) {
    return (db.RegExp as (source: object) => object)({ regexp: regexp === '' ? '(?:)' : regexp, options })
  }
  return { command: db.command, serverDate: db.serverDate as unknown, Geo, RegExp }
}

export function createBuilder() {
  const { Db } = load()
  Db.reqClass = Transport
  let current: Send
  const db = new Db({ send: ((action, params) => current(action, params)) satisfies Send })
  const through: Through = (send, operation) => {
    current = send
    return operation()
  }
  return { db, through, values: valuesOf(db) }
}
