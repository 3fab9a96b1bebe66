import { decodeOutcome, encodeCall } from './call'
import { copy } from './copy'
import { loadEngine } from './load-engine'
import { checkCaller, isDocumentList, settle } from './options'
import type { LocalCloud, LocalCloudOptions } from './types'

export type {
  Assumption,
  Caller,
  DatabaseRequest,
  FunctionCall,
  FunctionReply,
  InvocationFault,
  LocalCloud,
  LocalCloudOptions,
  LogEntry,
} from './types'

/** Runs unmodified function folders on the real `wx-server-sdk`, against a database behind a loopback gateway. */
export async function createLocalCloud(options: LocalCloudOptions): Promise<LocalCloud> {
  const settings = settle(options)
  const engine = await loadEngine(Boolean(settings.mongoUrl)).startEngine(settings)
  let closing: Promise<void> | undefined
  const open = () => {
    if (closing) throw new Error('The local cloud is closed.')
    return engine
  }

  // Whatever leaves the engine is rebuilt here, so that it belongs to the caller's realm and to the caller alone.
  return {
    async callFunction(call, caller = {}) {
      checkCaller(caller)
      const data = encodeCall(call)
      return decodeOutcome(await open().invoke(call.name, data, caller))
    },
    read: async <Document>(collection: string) => copy(await open().database.read(collection)) as Document[],
    async insert(collection, documents) {
      if (!isDocumentList(documents)) throw new TypeError('insert takes a collection name and an array of documents.')
      await open().database.seed(collection, documents)
    },
    requests: {
      get count() {
        return engine.requests.count
      },
      get log() {
        return copy(engine.requests.latest())
      },
    },
    get logs() {
      return copy(engine.logs.latest())
    },
    expireTransactions: async () => engine.database.transactions.expireAll(),
    close: async () => (closing ??= engine.close()),
  }
}
