/** Hooks into the SDK and Node, once a process. Each passes straight through for code outside a wrapped handler. */
import { probeDatabase, type Cloud } from '../sdk'
import { checkCovered, hookDatabase, uncovered } from './database'
import { hookHttp } from './http'
import { hookServices } from './services'
import { watchTimers } from './strays'

/** A function may load several copies of the SDK, which may share some of their parts. */
const hooked = new WeakSet<object>()
const covered = new WeakSet<Cloud>()

function hookOnce(part: object, hook: () => void): void {
  if (!hooked.has(part)) hook()
  hooked.add(part)
}

/** Throws if this SDK's calls cannot all be seen. */
export function installHooks(cloud: Cloud): void {
  if (covered.has(cloud)) return
  const database = probeDatabase(cloud)
  const requester = database?._db?.constructor.reqClass?.prototype
  // Versions before 2.4 have these parts too, but another wire format.
  if (!requester?.send || !database?.cloud?.provider?.api) throw uncovered()
  hookOnce(requester, () => hookDatabase(requester))
  checkCovered(database)
  hookOnce(database.cloud.provider.api, () => hookServices(database.cloud))
  hookOnce(process, () => {
    hookHttp()
    watchTimers()
  })
  covered.add(cloud)
}
