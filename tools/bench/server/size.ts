import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import type { Report } from '../report'

async function minified(contents: string): Promise<Uint8Array> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: __dirname },
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node16',
    mainFields: ['module', 'main'],
    external: ['@aws-sdk/*'],
    write: false,
  })
  return outputFiles[0]!.contents
}

export async function size(): Promise<Report> {
  const ours = await minified("export * from '../../../server'")
  const peer = await minified(`
    export { IdempotencyConfig, makeIdempotent } from '@aws-lambda-powertools/idempotency'
    export { DynamoDBPersistenceLayer } from '@aws-lambda-powertools/idempotency/dynamodb'`)
  const row = (name: string, code: Uint8Array) => [name, code.length, gzipSync(code).length]
  const rows = [row('wx-db-service/server', ours), row('Powertools idempotency, without the AWS SDK', peer)]
  return {
    tables: [{ id: 'bundle', head: ['Bundle', 'Minified bytes', 'Gzipped'], rows }],
    goals: [],
  }
}
