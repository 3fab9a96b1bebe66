import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { MongoClient } from 'mongodb'

/** Generous, for an emulated server on a busy machine. */
const START_LIMIT = 120_000

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

async function elect(client: MongoClient, host: string): Promise<void> {
  const admin = client.db('admin')
  // The data is thrown away, so no write waits for the disk.
  const set = { _id: 'rs', members: [{ _id: 0, host }], writeConcernMajorityJournalDefault: false }
  await admin.command({ replSetInitiate: set })
  const deadline = Date.now() + START_LIMIT
  while (!(await admin.command({ hello: 1 })).isWritablePrimary) {
    if (Date.now() > deadline) throw new Error('mongod did not become the primary.')
    await sleep(100)
  }
}

/** Runs `use` beside a new one-member replica set on loopback, then removes the server and its data. */
export async function withReplicaSet<T>([program, ...args]: string[], use: (url: string) => Promise<T>): Promise<T> {
  const port = await freePort()
  const host = `127.0.0.1:${port}`
  const data = mkdtempSync(resolve('.cache/mongod-data-'))
  const log = resolve('.cache/mongod.log')
  const options = [
    '--replSet=rs',
    '--bind_ip=127.0.0.1',
    `--port=${port}`,
    '--nounixsocket',
    '--setParameter=diagnosticDataCollectionEnabled=false',
    `--dbpath=${data}`,
    `--logpath=${log}`,
    '--logappend',
  ]
  const server = spawn(program!, [...args, ...options], { stdio: 'inherit' })
  const exited = once(server, 'close')
  const client = new MongoClient(`mongodb://${host}`, { directConnection: true, serverSelectionTimeoutMS: START_LIMIT })
  try {
    const died = exited.then(() => Promise.reject(new Error(`mongod stopped. See ${log}`)))
    await Promise.race([elect(client, host), died]).finally(() => client.close())
    return await use(`mongodb://${host}`)
  } finally {
    server.kill('SIGKILL')
    await exited
    rmSync(data, { recursive: true })
  }
}
