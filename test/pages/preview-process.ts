import { spawn } from 'node:child_process'
import { once } from 'node:events'

/** Runs what `npm start` runs, with this PORT. */
export function runPreview(port = '0') {
  const child = spawn(process.execPath, ['--import', 'tsx', 'tools/preview/index.ts'], {
    env: { ...process.env, PORT: port },
  })
  let output = ''
  const exit = once(child, 'close').then(([code]) => ({ code, output }))
  /** Empty if it ended without printing one. */
  const url = new Promise<string>((resolve) => {
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => {
        const [printed] = /http:\/\/\S+\/(?=\s)/.exec((output += text)) ?? []
        if (printed) resolve(printed)
      })
    void exit.then(() => resolve(''))
  })
  const stop = (signal: NodeJS.Signals = 'SIGINT') => {
    child.kill(signal)
    return exit
  }
  return { url, exit, stop }
}
