/** Tells an instance's calls apart. It has several at once only when the cloud has run out of processes. */
import { AsyncLocalStorage } from 'node:async_hooks'

export interface Call {
  id: string
  /** What the platform puts in `process.env` for it. */
  env: Record<string, string>
}

const storage = new AsyncLocalStorage<Call>()
const running = new Set<Call>()
const variables = process.env
let latest: Call | undefined

/** Work that outlives its handler belongs to the latest call, whose variables it sees on the platform too. */
export function currentCall(): Call | undefined {
  const call = storage.getStore()
  return call && running.has(call) ? call : latest
}

/** Gives each call the `process.env` that an instance of its own would have. */
function separateVariables(): void {
  process.env = new Proxy(variables, {
    get: (_, name: string) => currentCall()?.env[name] ?? variables[name],
    set: (_, name, value) => Reflect.set(variables, name, value),
  })
}

export async function during<T>(call: Call, work: () => T | Promise<T>): Promise<T> {
  if (running.size && process.env === variables) separateVariables()
  Object.assign(variables, call.env)
  running.add((latest = call))
  try {
    return await new Promise<T>((resolve) => storage.run(call, () => resolve(work())))
  } finally {
    running.delete(call)
  }
}
