/** Assembles the cloud. A call flows: runner → pool → instance (a process on the real SDK) → gateway → database → store. */
import { Database } from './database/database'
import type { Store } from './database/store'
import { Runner } from './functions/runner'
import { Gateway } from './gateway'
import { Journal } from './journal'
import type { Settings } from './options'
import { route } from './route'
import type { Caller, DatabaseRequest, LogEntry } from './types'

async function openStore({ mongoUrl, broken }: Settings): Promise<Store> {
  if (mongoUrl) return (await import('./database/mongo-store')).openMongoStore(mongoUrl)
  return new (await import('./database/memory/store')).MemoryStore(broken)
}

export async function startEngine(settings: Settings) {
  const requests = new Journal<DatabaseRequest>()
  const logs = new Journal<LogEntry>()
  const log = (entry: LogEntry) => {
    logs.add(entry)
    settings.onLog?.({ ...entry })
  }

  const database = new Database(await openStore(settings), settings)
  const gateway = new Gateway()
  try {
    for (const [name, documents] of Object.entries(settings.collections ?? {})) await database.seed(name, documents)
    const runner = new Runner(settings, await gateway.listen(), log)
    gateway.handler = route({ runner, database, requests, log })
    return {
      database,
      requests,
      logs,
      invoke: (name: string, data: string, caller: Caller) => runner.invoke(name, data, caller),
      async close() {
        await runner.close()
        await Promise.all([gateway.close(), database.close()])
      },
    }
  } catch (error) {
    await Promise.all([gateway.close(), database.close()])
    throw error
  }
}
