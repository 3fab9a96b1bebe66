import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'

const VERSION = '8.0.23'
const PREFIX = resolve('.cache', `mongodb-${VERSION}`)
const X64_LIBRARIES = '/usr/x86_64-linux-gnu'
const QEMU = '/usr/bin/qemu-x86_64-static'

function need(met: boolean, what: string): void {
  if (!met) throw new Error(`Getting mongod needs ${what}. Or set MONGODB_URL to a replica set on loopback.`)
}

/** The command that starts mongod. conda-forge builds it for x86-64 alone, so on arm64 it runs under QEMU. */
export function installMongod(): string[] {
  const emulated = process.arch !== 'x64'
  need(process.platform === 'linux', 'Linux')
  need(
    !emulated || (existsSync(QEMU) && existsSync(X64_LIBRARIES)),
    'an emulator on this CPU: apt-get install qemu-user-static libc6-amd64-cross',
  )

  const mongod = join(PREFIX, 'bin/mongod')
  if (!existsSync(mongod)) {
    console.log(`Installing MongoDB ${VERSION} from conda-forge into ${PREFIX}`)
    const create = [
      'create',
      '-y',
      '-q',
      '-p',
      PREFIX,
      '--platform',
      'linux-64',
      '-c',
      'conda-forge',
      `mongodb=${VERSION}`,
    ]
    try {
      execFileSync('micromamba', create, { stdio: 'inherit', env: { ...process.env, CONDA_OVERRIDE_GLIBC: '2.28' } })
    } catch (error) {
      need((error as NodeJS.ErrnoException).code !== 'ENOENT', 'micromamba on the PATH')
      throw error
    }
  }
  return emulated
    ? [QEMU, '-cpu', 'max', '-L', X64_LIBRARIES, '-E', `LD_LIBRARY_PATH=${X64_LIBRARIES}/lib`, mongod]
    : [mongod]
}
