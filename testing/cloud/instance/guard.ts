import childProcess from 'node:child_process'
import dgram from 'node:dgram'
import dns from 'node:dns'
import net from 'node:net'
import workerThreads from 'node:worker_threads'
import { isLoopback } from '../loopback'

/** Logged as well as raised, since functions often swallow errors. */
function refusal(what: string): Error {
  const message = `The local cloud refuses ${what}: a function can reach only loopback.`
  console.error(message)
  return Object.assign(new Error(message), { code: 'ERR_LOOPBACK_ONLY' })
}

function forbid(owner: object, label: string, names: string[]): void {
  for (const name of names) {
    Reflect.set(owner, name, function () {
      throw refusal(`${label}.${name}`)
    })
  }
}

/** Answers for loopback without asking any resolver. */
function lookup(host: string, ...rest: unknown[]): void {
  const callback = rest[rest.length - 1]
  const address = net.isIP(host) ? host : '127.0.0.1'
  const family = net.isIP(address)
  const found = (rest[0] as dns.LookupOptions | undefined)?.all ? [[{ address, family }]] : [address, family]
  process.nextTick(callback as () => void, ...(isLoopback(host) ? [null, ...found] : [refusal(`to look up ${host}`)]))
}

type Target = Partial<net.TcpNetConnectOpts & net.IpcNetConnectOpts>

/** `connect` takes options, a path, or a port and a host; `net.connect` passes it those already put in an array. */
function readConnectArguments(args: unknown[]): [Target, unknown] {
  const list = Array.isArray(args[0]) ? (args[0] as unknown[]) : args
  const [first, second] = list
  const listener = list.find((arg) => typeof arg === 'function')
  if (typeof first === 'object') return [{ ...first }, listener]
  if (typeof first === 'string' && Number.isNaN(Number(first))) return [{ path: first }, listener]
  return [{ port: first as number, host: typeof second === 'string' ? second : undefined }, listener]
}

/** HTTP, TLS, HTTP/2, fetch and database drivers all connect through this one method. */
function guardSockets(): void {
  const connect = Reflect.get(net.Socket.prototype, 'connect') as (...args: unknown[]) => net.Socket
  net.Socket.prototype.connect = function (this: net.Socket, ...args: unknown[]) {
    const [target, listener] = readConnectArguments(args)
    const host = target.host || 'localhost'
    if (!target.path && isLoopback(host)) return connect.call(this, { ...target, lookup }, listener)
    // Like any failure to connect, it is reported later, and writes made meanwhile wait.
    const error = refusal(`to connect to ${target.path || host}`)
    setImmediate(() => this.destroy(error))
    return Object.assign(this, { connecting: true })
  }
}

function guardNames(): void {
  const owners = [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]
  const queries = Object.keys(dns).filter((name) => /^(resolve|reverse|lookup)/.test(name))
  for (const owner of owners) forbid(owner, 'dns', queries)
  Object.assign(dns, { lookup })
}

/** Closes every way out of this process but TCP to loopback. Other programs, threads and addons would be unguarded. */
export function confineToLoopback(): void {
  guardSockets()
  guardNames()
  forbid(dgram.Socket.prototype, 'dgram', ['bind', 'connect', 'send'])
  forbid(childProcess.ChildProcess.prototype, 'child_process', ['spawn'])
  forbid(childProcess, 'child_process', ['spawnSync', 'execSync', 'execFileSync'])
  forbid(workerThreads, 'worker_threads', ['Worker'])
  forbid(process, 'process', ['dlopen'])
}
