/** Tencent's own query builder, which also writes the requests of `wx-server-sdk` and reads their replies. */
import type * as tencent from '@cloudbase/database'

export type Send = (action: string, params: object) => Promise<{ data: unknown }>

class Transport {
  readonly send: Send

  constructor(config: { send: Send }) {
    this.send = config.send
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

export function createBuilder() {
  const { Db } = load()
  Db.reqClass = Transport
  let current: Send
  return {
    db: new Db({ send: ((action, params) => current(action, params)) satisfies Send }),

    /** Runs one of the builder's operations, each of which sends its request before it first waits. */
    through: <Result>(send: Send, operation: () => Promise<Result>): Promise<Result> => {
      current = send
      return operation()
    },
  }
}
