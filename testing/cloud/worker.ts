/** A function instance: one process, which loads the real SDK, then one function, and runs one invocation at a time. */
import { Console } from 'node:console'
import { createRequire } from 'node:module'
import { Writable } from 'node:stream'
import { inspect } from 'node:util'
import { setTime } from './instance/clock'
import { confineToLoopback } from './instance/guard'
import { runHandler, type Handler } from './instance/handler'
import type { Answer, Command, Report } from './instance/messages'
import { borrowPackages } from './instance/packages'
import { loadSdk } from './instance/sdk-image'
import { numberRequests } from './instance/send-order'

const load = createRequire(__filename)
const report = (message: Report) => void process.send!(message)
const describe = (error: unknown) =>
  error instanceof Error
    ? error.stack?.includes(error.message)
      ? error.stack
      : `${error.name}: ${error.message}`
    : typeof error === 'string'
      ? error
      : inspect(error)

let main: Handler
let invocationKeys: string[] = []

async function obey(command: Command): Promise<Answer> {
  switch (command.type) {
    case 'boot':
      return { type: 'done', image: loadSdk(command.sdk, command.image) }
    case 'load':
      process.chdir(command.folder)
      enter(command)
      main = (load(command.entry) as { main: Handler }).main
      if (typeof main !== 'function') throw new Error(`handler not found: ${command.entry} does not export main`)
      return { type: 'done' }
    case 'invoke':
      enter(command)
      return {
        type: 'done',
        json: JSON.stringify(await runHandler(main, JSON.parse(command.event), command.context)) ?? 'null',
      }
  }
}

/** The SDK reads the caller's identity from the environment, so the last caller's is removed first. */
function enter({ env, now }: { env: Record<string, string>; now?: number }): void {
  for (const key of invocationKeys) delete process.env[key]
  invocationKeys = Object.keys(env)
  Object.assign(process.env, env)
  if (now !== undefined) setTime(now)
}

const logStream = (level: 'log' | 'error') =>
  new Writable({
    write(chunk: Buffer, _, done) {
      report({ type: 'log', level, text: chunk.toString().replace(/\n$/, '') })
      done()
    },
  })

confineToLoopback()
numberRequests(process.argv[2]!)
borrowPackages(load.main!)
// The SDK's logger writes through __baseLog__, which the platform's runtime adds.
globalThis.console = Object.assign(new Console(logStream('log'), logStream('error')), {
  __baseLog__: (message: object, level: 'log' | 'info' | 'warn' | 'error') => console[level](message),
})

process.on('disconnect', () => process.exit())
process.on('unhandledRejection', (error) => console.error('Unhandled rejection:', error))
process.on('uncaughtException', (error) => report({ type: 'crashed', text: describe(error) }))
process.on('message', (command: Command) => {
  obey(command).then(report, (error) => report({ type: 'threw', text: describe(error) }))
})
