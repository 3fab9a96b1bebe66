import { fork, type ChildProcess } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { Answer, Command, Report } from '../instance/messages'
import type { LogEntry } from '../types'
import type { Invocation } from './invocation'
import { instanceEnv } from './platform'

export interface InstanceHost {
  gatewayOrigin: string
  env?: Record<string, string>
  log: (entry: LogEntry) => void
}

/** By the SDK's path. Every cloud in this process shares them, and so do the test files of one Jest worker. */
const sdkImages = new Map<string, Uint8Array>()

/** The engine's handle on one instance. It is a process, so that it has its own directory, time zone and death. */
export class Instance {
  readonly id = randomUUID()
  readonly booted: Promise<Answer>
  readonly exited: Promise<void>
  alive = true
  /** The function that it has loaded. */
  name?: string
  /** The latest one, which also answers for work that outlives the handler. */
  invocation?: Invocation
  private readonly child: ChildProcess
  private waiting?: (answer: Answer) => void

  constructor(
    readonly sdk: string,
    private readonly host: InstanceHost,
  ) {
    const url = `${host.gatewayOrigin}/${this.id}`
    this.child = fork(join(__dirname, 'worker.js'), [`/${this.id}`], {
      env: { ...host.env, ...instanceEnv(url) },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    })
    this.child.on('message', (report: Report) => this.hear(report))
    this.child.on('error', (error) => this.kill(error.message))
    this.exited = new Promise((resolve) => {
      this.child.on('close', (code, signal) => resolve(this.kill(`${code ?? signal} code exit unexpected`)))
    })
    this.booted = this.ask({ type: 'boot', sdk, image: sdkImages.get(sdk) }).then((answer) => {
      if (answer.type === 'done' && answer.image) sdkImages.set(sdk, answer.image)
      return answer
    })
  }

  ask(command: Command): Promise<Answer> {
    if (!this.alive) return Promise.resolve({ type: 'crashed', text: 'code exit unexpected' })
    return new Promise((resolve) => {
      this.waiting = resolve
      this.child.send(command)
    })
  }

  kill(reason = 'killed'): void {
    this.alive = false
    this.child.kill('SIGKILL')
    this.answer({ type: 'crashed', text: reason })
  }

  private answer(answer: Answer): void {
    this.waiting?.(answer)
    this.waiting = undefined
  }

  private hear(report: Report): void {
    if (report.type === 'log') return this.log(report.level, report.text)
    if (report.type !== 'crashed') return this.answer(report)
    if (!this.waiting) this.log('error', report.text)
    this.kill(report.text)
  }

  private log(level: LogEntry['level'], text: string): void {
    const { name = '', requestID = '' } = this.invocation ?? {}
    this.host.log({ name, requestID, level, text })
  }
}
