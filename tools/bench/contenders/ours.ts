/** wx-db-service as it is built, with no configuration. */
import { dbRequest } from 'wx-db-service'

export const read = (name: string, data: object) =>
  dbRequest(name, data, { idempotent: 'read' }).then(({ result }) => result)

export const write = (name: string, data: object) =>
  dbRequest(name, data, { idempotent: 'token' }).then(({ result }) => result)
