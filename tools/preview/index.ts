/** `npm start`: the sample shop in a browser, against the local cloud. PORT chooses the port; 0 takes a free one. */
import { buildFunctions } from '../build/node'
import { startPreview } from './server'

const DEFAULT_PORT = '5080'

async function main(): Promise<void> {
  const port = process.env.PORT || DEFAULT_PORT
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`PORT must be from 0 to 65535, not "${port}".`)
  await buildFunctions()
  const preview = await startPreview(Number(port))
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void preview.close())
  console.log(`示例商店已启动 The sample shop is at ${preview.url} (Ctrl+C stops it)`)
}

main().catch((error: NodeJS.ErrnoException) => {
  console.error(error.message)
  if (error.code === 'EADDRINUSE') console.error('Choose another port, as in: PORT=5081 npm start')
  process.exitCode = 1
})
