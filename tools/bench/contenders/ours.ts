/** wx-db-service as it is built, with no configuration. */
import type { Client } from '../client'

// eslint-disable-next-line @typescript-eslint/no-require-imports -- typed from the source, so tsc needs no build
const { dbRequest } = require('wx-db-service') as Client

export const read = (name: string, data: object) =>
  dbRequest(name, data, { idempotent: 'read' }).then(({ result }) => result as unknown)

export const write = (name: string, data: object) =>
  dbRequest(name, data, { idempotent: 'token' }).then(({ result }) => result as unknown)
