/** A function instance: one process, which loads the real SDK, then one function. It must run on Node 12.17. */
import { Console } from 'node:console'
import { createRequire } from 'node:module'
import { Writable } from 'node:stream'
import { inspect } from 'node:util'
import { currentCall, during } from './instance/calls'
import { setTime } from './instance/clock'
import { confineToLoopback } from './instance/guard'
import { runHandler, type Handler } from './instance/handler'
import type { Answer, Command, Report } from './instance/messages'
import { borrowPackages, pinSdk, putOnNodePath } from './instance/packages'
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

function loadFunction(folder: string, entry: string): void {
  process.chdir(folder)
  putOnNodePath(folder)
  main = (load(entry) as { main: Handler }).main
  if (typeof main !== 'function') throw new Error(`handler not found: ${entry} does not export main`)
}

async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = []
  for await (const chunk of process.stdin) chunks.push(chunk as Buffer)
  return Buffer.concat(chunks)
}

async function obey(command: Command): Promise<Answer> {
  if (command.type === 'boot') {
    pinSdk(command.sdk)
    return { type: 'done', image: loadSdk(command.sdk, await readInput()) }
  }
  const call = { id: command.id, env: command.env }
  if (command.now !== undefined) setTime(command.now)
  if (command.type === 'load') {
    await during(call, () => loadFunction(command.folder, command.entry))
    return { type: 'done' }
  }
  const result = await during(call, () => runHandler(main, JSON.parse(command.event), command.context))
  return { type: 'done', json: JSON.stringify(result) ?? 'null' }
}

const logStream = (level: 'log' | 'error') =>
  new Writable({
    write(chunk: Buffer, _, done) {
      report({ type: 'log', id: currentCall()?.id, level, text: chunk.toString().replace(/\n$/, '') })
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
  const { id } = command
  obey(command).then(
    (answer) => report({ ...answer, id }),
    (error) => report({ type: 'threw', id, text: describe(error) }),
  )
})
