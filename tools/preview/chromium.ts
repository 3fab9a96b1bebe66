import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium, type Browser } from 'playwright-core'

const NO_BACKGROUND_NETWORKING = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
]

/** Starts the `chromium` on PATH, headless and unable to look up any host. */
export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const executablePath = folders.map((folder) => join(folder, 'chromium')).find(existsSync)
  if (!executablePath)
    throw new Error('There is no chromium on PATH. On Debian: apt-get install chromium fonts-noto-cjk')
  return chromium.launch({ executablePath, args: ['--disable-gpu', ...NO_BACKGROUND_NETWORKING] })
}
