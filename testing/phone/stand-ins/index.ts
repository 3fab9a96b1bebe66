import { asyncApi } from '../call-styles'
import { LAUNCH_API, mountsOf } from '../mounts'
import { ANSWERS, RETURNS } from './answers'
import { inertObject } from './inert'
import { internetApi } from './internet'
import { NAMES } from './names'

const RETURNS_AN_OBJECT = /^create(?!BLE)|(Manager|Adapter|System)$|Sync$/

/** Gives a phone's `wx` a stand-in for each function that it lacks, so that any page can run. */
export function addStandIns(wx: object): void {
  const mounts = mountsOf(wx)
  const all: Record<string, unknown> = {
    env: { USER_DATA_PATH: 'wxfile://usr' },
    worklet: inertObject({ shared: (value: unknown) => ({ value }) }),
    router: inertObject(),
  }
  for (const name of NAMES)
    if (/^on[A-Z]/.test(name)) all[name] = all[name.replace('on', 'off')] = () => {}
    else if (RETURNS_AN_OBJECT.test(name)) all[name] = () => inertObject()
    else all[name] = asyncApi(mounts.process, name, ANSWERS[name] ?? (() => ({})))
  for (const name of LAUNCH_API) all[name] = () => mounts.apps.at(-1)?.api[name]()
  Object.assign(wx, { ...all, ...RETURNS, ...internetApi(mounts), ...wx })
}
