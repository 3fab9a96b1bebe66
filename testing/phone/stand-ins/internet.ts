import { inCallersStyle, type Callbacks } from '../call-styles'
import type { Mounts } from '../mounts'
import { inertObject } from './inert'

/** WeChat's default `networkTimeout`. */
const TIMEOUT = 60_000

type Options = Callbacks<never> & { url?: string; timeout?: number }

/** A simulated phone reaches only its cloud. Any other request is lost on its way, and times out. */
export function internetApi({ process, unanswered }: Mounts) {
  const lost =
    (name: string) =>
    (options: Options = {}) => {
      const request = `wx.${name} to ${options.url}`
      let fail!: (reason: string) => void
      const outcome = new Promise<never>((_, reject) => {
        const stop = process.after(options.timeout ?? TIMEOUT, () => fail('timeout'))
        fail = (reason) => {
          stop()
          // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors
          reject({ errMsg: `${name}:fail ${reason}` })
        }
      })
      unanswered.add(request)
      void inCallersStyle(options, outcome)
      return inertObject({ abort: () => fail('abort') })
    }
  return Object.fromEntries(
    ['request', 'uploadFile', 'downloadFile', 'connectSocket'].map((name) => [name, lost(name)]),
  )
}
